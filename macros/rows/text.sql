{#
  A table from the text of a call block or a fixture. It works on the whole text at once: a step
  for each cell is what makes Jinja slow. Beside the markers of `table.sql`, U+FDD0 stands for or
  starts a quoted cell, and U+FDD1 ends a record.
#}
{% macro text_table(text, origin, known, is_file) %}
  {% set re = modules.re %}
  {% do understudy.check_size(origin, 0, text | length) if text | length > 100000 %}
  {% if re.search('[\u0000\ufdd0\ufdd1\ufffe\uffff]', text) %}
    {% do understudy.refuse_characters(origin) %}
  {% endif %}
  {% set header = understudy.find_header(text, origin, known, is_file) %}
  {% set table = {'origin': origin, 'header_line': header.line, 'types': {}, 'delimiter': header.delimiter} %}
  {% set width = header.names | length %}
  {% set split = understudy.split_cells(header.body, header.delimiter, header.framed) %}
  {% set records = split.skeleton %}

  {% set odd = '(?m)(?:^|\uffff)"|^(?!(?:[^\uffff\n]*\uffff){' ~ (width - 1) ~ '}[^\uffff\n]*$).'
    ~ ('|^\uffff+$' if is_file else '') %}
  {% if re.search(odd, records) %}
    {% do understudy.refuse_record(table, split, re.split(odd, records)[0], width) %}
  {% endif %}

  {# From here on every cell ends in U+FFFF, the last of a record too. #}
  {% set records = re.sub('(?<=[^\n])\n', '\uffff\n', records ~ '\n') %}
  {% set records = re.sub('(?<![^\uffff\n])(?:[nN][uU][lL][lL])?\uffff', '\ufffe\uffff', records) | replace('\n', '\ufdd1') %}
  {% set records = understudy.with_quoted_cells(records, split.quoted) if split.quoted else records %}
  {% set cells = (records | replace('\ufdd1', '')).split('\uffff')[:-1] %}
  {% do table.update({'records': records, 'size': cells | length // width, 'names': [], 'columns': [], 'forms': []}) %}
  {% do understudy.check_size(origin, table.size, 0) if table.size > 1000 %}

  {% for name in header.names %}
    {% set column = cells[loop.index0::width] | join('\uffff') ~ '\uffff' if cells else '' %}
    {% if name %}
      {% do table.names.append(name) %}
      {% do table.forms.append('quoted' if '\ufdd0' in column else 'bare') %}
      {% do table.columns.append(column | replace('\ufdd0', '')) %}
    {% elif column != '\ufffe\uffff' * table.size %}
      {% do understudy.refuse(origin ~ ', line ' ~ header.line ~ ': column ' ~ loop.index ~ ' has values but no name. Name it, or remove it.') %}
    {% endif %}
  {% endfor %}
  {{ return(table) }}
{% endmacro %}

{# {skeleton, quoted}: the text with cells trimmed and parted by U+FFFF, and its quoted cells taken out. #}
{% macro split_cells(text, delimiter, framed) %}
  {% set re = modules.re %}
  {% set mark = '\\|' if delimiter == '|' else delimiter %}
  {% set space = '[ \u00a0]' if delimiter == '\t' else '[ \t\u00a0]' %}
  {% set parts = re.split('(?<![^\n' ~ mark ~ '])' ~ space ~ '*"([^"]*(?:""[^"]*)*)"' ~ space ~ '*(?![^\n' ~ mark ~ '])', text)
    if '"' in text else [text] %}
  {% set skeleton = parts[::2] | join('\ufdd0') | replace(delimiter, '\uffff') %}
  {% set skeleton = re.sub('(?<![^\uffff\n])' ~ space ~ '+|(?<!' ~ space ~ ')' ~ space ~ '+(?![^\uffff\n])', '', skeleton) %}
  {% if framed %}
    {% set skeleton = re.sub('(?m)^\uffff|\uffff$', '', skeleton) %}
  {% endif %}
  {{ return({'skeleton': skeleton, 'quoted': parts[1::2]}) }}
{% endmacro %}

{% macro with_quoted_cells(skeleton, quoted) %}
  {% set contents = (quoted | join('\uffff') | replace('""', '"')).split('\uffff') %}
  {{ return(zip(skeleton.split('\ufdd0'), ['\ufdd0'] * quoted | length + [''], contents + ['']) | map('join') | join) }}
{% endmacro %}

{# {line, names, delimiter, framed, body}. Lines above it are a title only if `known` proves it. #}
{% macro find_header(text, origin, known, is_file) %}
  {% set start = modules.re.match('(?:[ \t\u00a0,;]*\n)*', text).group(0) | length %}
  {% set first_line = text[:start].count('\n') + 1 if is_file else 1 %}
  {% set lines = text[start:].split('\n', 10) %}
  {% set known = known | map('lower') | list %}
  {% set candidates = [] %}
  {% for line in lines[:10] %}
    {% set header = understudy.header_of(line) %}
    {% set named = header.names | select | map('lower') | list %}
    {% set matches = named | select('in', known) | list %}
    {% do candidates.append(dict(header, index=loop.index0, named=named, proven=named and matches == named)) %}
    {% if matches or not is_file %}
      {% break %}
    {% endif %}
  {% endfor %}
  {% set header = candidates[-1] if candidates[-1].proven else candidates[0] %}
  {% if not header.named %}
    {% do understudy.refuse(origin ~ ' is empty. Its first line must name the columns.') %}
  {% elif not header.proven and header.named | length == 1 and candidates[1:3] | map(attribute='named') | map('length') | select('gt', 1) | list %}
    {% do understudy.refuse(origin ~ ', line ' ~ first_line ~ ": '" ~ header.names | join ~ "' looks like a title, since the lines"
      ~ ' below it have more cells. The first line must name the columns: remove the title, or quote cells that hold a delimiter.') %}
  {% endif %}

  {% set body = lines[header.index + 1:] | join('\n') %}
  {% if header.delimiter == '|' %}
    {% set body = modules.re.sub('^[ \t|+:]*-{3}[-|+: \t]*(?=\n|$)', '', body) %}
  {% elif header.delimiter == '\t' and not is_file %}
    {% set body = modules.re.sub('(?m)^' ~ modules.re.match('\\s*', lines[header.index]).group(0) ~ '|^\\s+(?![\\s\\S])', '', body) %}
    {% set header = dict(header, names=understudy.header_of(lines[header.index] | trim).names) %}
  {% endif %}
  {{ return(dict(header, line=first_line + header.index, body=body)) }}
{% endmacro %}

{% macro header_of(line) %}
  {% set known = understudy.memo().setdefault('headers', {}) %}
  {% if line not in known %}
    {% set bare = modules.re.sub('"[^"]*"', 'x', line) | trim %}
    {% set used = ['|', ';', ','] | select('in', bare) | list %}
    {% set delimiter = '\t' if modules.re.search('[^\\s|;,] *\t+ *[^\\s|;,]', bare) else (used + [','])[0] %}
    {% set framed = bare[:1] == '|' == bare[-1:] %}
    {% set split = understudy.split_cells(line, delimiter, framed) %}
    {% set names = understudy.with_quoted_cells(split.skeleton, split.quoted) if split.quoted else split.skeleton %}
    {% do known.update({line: {'names': (names | replace('\ufdd0', '')).split('\uffff') | map('trim') | list, 'delimiter': delimiter, 'framed': framed}}) %}
  {% endif %}
  {{ return(known[line]) }}
{% endmacro %}

{% macro refuse_record(table, split, before, width) %}
  {% set record = split.skeleton.split('\n')[before.count('\n')] %}
  {% set line = table.header_line + 1 + before.count('\n') + (split.quoted[:before.count('\ufdd0')] | join).count('\n') %}
  {% set cells = record.count('\uffff') + 1 %}
  {% do understudy.refuse(table.origin ~ ', line ' ~ line ~ ': ' ~ (
    'a quote opens a cell but does not close it. Inside a quoted cell, write a quote twice.' if '\uffff"' in '\uffff' ~ record
    else 'every cell is empty. Delete the line, or write null in a cell if you mean a row of NULLs.' if not record | replace('\uffff', '')
    else cells ~ ' cells, but the header has ' ~ width ~ '. ' ~ (
      "Put a cell that holds '" ~ table.delimiter ~ "' in double quotes." if cells > width else 'Give every column a cell; an empty one is NULL.'))) %}
{% endmacro %}
