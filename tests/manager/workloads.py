"""Model-written inputs with figures that are easy to count by hand."""

import json


def scan(cost, rows=10, milliseconds=None):
    ran = f" (actual time=0.1..{milliseconds} rows={rows} loops=1)" if milliseconds else ""
    end = f"Execution Time: {milliseconds} ms\n" if milliseconds else ""
    return f"Seq Scan on t  (cost=0.00..{cost:.2f} rows={rows} width=4){ran}\n{end}\n"


def update(cost):
    return (
        f"Update on t  (cost=0.00..{cost:.2f} rows=0 width=0)\n"
        f"  ->  Seq Scan on t  (cost=0.00..{cost:.2f} rows=10 width=4)\n\n"
    )


def trace(*events):
    return "".join(
        json.dumps({"time": time, "event": name, **fields}) + "\n" for time, name, fields in events
    )
