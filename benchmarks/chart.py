"""A bar chart as SVG."""

from collections.abc import Mapping
from html import escape

_ROW, _LABELS, _BARS = 26, 290, 380


def bar_chart(title: str, seconds: Mapping[str, float], ours: set[str]) -> str:
    height = 56 + _ROW * len(seconds)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 {height}" role="img"'
        ' font-family="sans-serif" font-size="14">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="12" y="24" font-weight="bold">{escape(title)}</text>',
    ]
    for row, (label, value) in enumerate(seconds.items()):
        top, width = 42 + _ROW * row, round(_BARS * value / max(seconds.values()))
        color = "#1f6feb" if label in ours else "#9aa4af"
        parts += [
            f'<text x="{_LABELS - 8}" y="{top + 14}" text-anchor="end">{escape(label)}</text>',
            f'<rect x="{_LABELS}" y="{top}" width="{width}" height="18" fill="{color}"/>',
            f'<text x="{_LABELS + width + 6}" y="{top + 14}">{value:.1f} s</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
