"""Writes the example shop's raw data beside this file. All of it is made up, from one seed."""

import csv
import random
from datetime import date, datetime, timedelta
from pathlib import Path

OPENED, DAYS = datetime(2024, 1, 1), 180
SYLLABLES = ("al", "be", "cor", "da", "el", "fi", "gus", "ha", "in", "jo", "ka", "lu", "mi", "no")
COUNTRIES = {"US": 50, "GB": 20, "DE": 20, "NZ": 9, "IS": 1}
CATEGORIES = ("tea", "coffee", "pots", "cups")
STATUSES = {
    "delivered": 700,
    "shipped": 120,
    "placed": 90,
    "cancelled": 60,
    "returned": 27,
    "lost": 3,
}


def generate(seed=7):
    """Each table's rows, by its name."""
    rng = random.Random(seed)

    def pick(weights):
        return rng.choices(list(weights), list(weights.values()))[0]

    def moment(first_day=0):
        return OPENED + timedelta(days=rng.randint(first_day, DAYS), minutes=rng.randrange(1440))

    def word():
        return "".join(rng.choices(SYLLABLES, k=rng.randint(2, 3))).title()

    customers = []
    for number in range(1001, 1201):
        name = f"{word()} {word()}"
        domain = pick({"mail.example": 70, "post.example": 27, "shop.example": 3})
        email = f"{name.replace(' ', '.')}@{domain}"
        customers.append(
            {
                "id": number,
                "full_name": name,
                "email": email if rng.random() < 0.2 else email.lower(),
                "birth_date": date(1950, 1, 1) + timedelta(days=rng.randrange(20000)),
                "country": pick(COUNTRIES) if rng.random() < 0.97 else None,
                "signed_up_at": moment(),
                "is_deleted": rng.random() < 0.03,
            }
        )
    products = [
        {
            "id": number,
            "name": f"{word()} {category}",
            "category": category,
            "price_cents": rng.randrange(5, 61) * 100,
            "updated_at": moment(),
        }
        for number, category in enumerate(CATEGORIES * 6, 501)
    ]
    rates = [
        {"country": country, "method": method, "fee_cents": rng.randrange(3, 9) * 50 * factor}
        for country in list(COUNTRIES)[:-1]
        for method, factor in (("standard", 1), ("express", 3))
    ]

    orders, items, payments = [], [], []
    for number in range(70001, 70601):
        customer = customers[int(rng.triangular(0, 185, 0))]
        ordered_at = moment((customer["signed_up_at"] - OPENED).days)
        orders.append(
            {
                "id": number,
                "customer_id": customer["id"] if rng.random() < 0.98 else None,
                "status": pick(STATUSES),
                "ship_country": customer["country"] or "US",
                "ship_method": pick({"standard": 4, "express": 1}),
                "ordered_at": ordered_at,
                "is_test": rng.random() < 0.01,
            }
        )
        total = 0
        lines = rng.sample(products[:-2], pick({0: 1, 1: 50, 2: 35, 3: 14}))
        for line, product in enumerate(lines, 1):
            quantity = pick({0: 1, 1: 60, 2: 25, 3: 10, 10: 3, 12: 1})
            discount = pick({None: 80, 10: 15, 25: 5})
            total += product["price_cents"] * quantity * (100 - (discount or 0)) // 100
            items.append(
                {
                    "order_id": number,
                    "line_number": line,
                    "product_id": product["id"],
                    "quantity": quantity,
                    "unit_price_cents": product["price_cents"],
                    "discount_percent": discount,
                }
            )
        shares = pick({(): 6, (100,): 78, (40, 60): 12, (50,): 3, (100, 100): 1})
        for share in shares:
            payment = {
                "id": 90001 + len(payments),
                "order_id": number,
                "amount_cents": total * share // 100,
            }
            payment["method"] = pick({"card": 75, "transfer": 17, "voucher": 8})
            # The payment provider sends a row for each change of state.
            states = pick({("settled",): 70, ("pending", "settled"): 20, ("pending", "failed"): 10})
            for hours, state in enumerate(states, 1):
                payments.append(
                    payment | {"state": state, "sent_at": ordered_at + timedelta(hours=hours)}
                )

    return {
        "raw_customers": customers,
        "raw_products": products,
        "raw_orders": orders,
        "raw_order_items": items,
        "raw_payments": payments,
        "shipping_rates": rates,
    }


def write(folder):
    for name, rows in generate().items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0], lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


if __name__ == "__main__":
    write(Path(__file__).parent)
