"""Prints plans as db2exfmt does, from IBM's description of the format."""

from dataclasses import dataclass, field


@dataclass
class Db2Op:
    name: str
    rows: float
    children: list = field(default_factory=list)
    reads: tuple = ()  # object, type, rows
    arguments: dict = field(default_factory=dict)
    predicates: list = field(default_factory=list)  # kind, filter factor, text
    cost: float = 1
    id: int = 0


NAMES = {
    "hybrid_hash": "HSJOIN",
    "merge": "MSJOIN",
    "nested": "NLJOIN",
    "sort": "SORT",
    "hash_groupby": "GRPBY",
    "esp": "TQ",
    "root": "RETURN",
}


def from_random(root):
    """The Db2 form of a plan from random_plans."""
    made = {}
    for op in reversed(list(root.walk())):
        children = [made[child.id] for child in op.children]
        name = next((name for start, name in NAMES.items() if op.name.startswith(start)), "TBSCAN")
        new = Db2Op(name, op.rows, children, cost=op.cost)
        if op.table:
            new.reads = ("SHOP." + op.table, "Table", op.accessed)
            new.arguments = {
                "MAXPAGES": "ALL",
                "PREFETCH": "SEQUENTIAL",
                "SCANDIR": "FORWARD",
                "TABLOCK": "INTENT SHARE",
            }
            new.predicates = [("Sargable Predicate", 0.5, f"(Q1.NOTE <> 'secret {op.id}')")]
        if name.endswith("JOIN"):
            new.predicates = [("Predicate used in Join", 0.001, "(Q1.ORDER_NO = Q2.ORDER_NO)")]
        if name == "TQ":
            new.arguments = {"TQDEGREE": op.senders, "TQ TYPE": "LOCAL"}
        made[op.id] = children[0] if op.name == "partition_access" else new
    return made[root.id]


def preorder(root):
    order, stack = [], [(root, None)]
    while stack:
        op, parent = stack.pop()
        order.append((op, parent))
        op.id = len(order)
        stack.extend((child, op) for child in reversed(op.children))
    return order


def section(title, body):
    return f"\t\t{title}:\n\t\t{'-' * len(title)}\n{body}\n" if body else ""


def stream(number, end, rows):
    return (
        f"\t\t\t{number}) {end}\n\n\t\t\t\tEstimated number of rows: \t{rows:g}\n\t\t\t\tNumber of columns: \t\t2\n"
        "\t\t\t\tSubquery predicate ID: \t\tNot Applicable\n\n\t\t\t\tColumn Names:\n\t\t\t\t------------\n\t\t\t\t+Q1.$RID$+Q1.ORDER_NO\n\n"
    )


def details(op, parent):
    costs = "".join(
        f"\t\tCumulative {kind} Cost: \t\t{op.cost:g}\n"
        for kind in ("Total", "CPU", "I/O", "Re-Total", "First Row")
    )
    arguments = "".join(
        f"\t\t{name:8}: (Argument)\n\t\t\t{value}\n" for name, value in op.arguments.items()
    )
    predicates = "".join(
        f"\t\t{number}) {kind}, \n\t\t\tComparison Operator: \t\tEqual (=)\n\t\t\tFilter Factor: \t\t\t{factor:g}\n\n"
        f"\t\t\tPredicate Text:\n\t\t\t--------------\n\t\t\t{text}\n\n"
        for number, (kind, factor, text) in enumerate(op.predicates, 2)
    )
    inputs = "".join(
        stream(2 * child.id, f"From Operator #{child.id}", child.rows) for child in op.children
    )
    if op.reads:
        inputs += stream(2 * op.id + 1, f"From Object {op.reads[0]}", op.reads[2])
    outputs = stream(2 * op.id, f"To Operator #{parent.id}", op.rows) if parent else ""
    return (
        f"\t{op.id}) {op.name:6}: (Operator)\n{costs}\n"
        + section("Arguments", arguments)
        + section("Predicates", predicates)
        + section("Input Streams", inputs)
        + section("Output Streams", outputs)
    )


def described(name, kind, rows):
    schema, name = name.split(".")
    return (
        f"\tSchema:   {schema:8}\n\tName:     {name}\n\tType:     {kind}\n"
        f"\t\t\tLast statistics update: \t2027-02-01-03.00.00.000000\n\t\t\tNumber of rows: \t\t{rows:.0f}\n\n"
    )


def exfmt(root, sql="SELECT * FROM SHOP.ORDERS", version="11.05.8", kind="Select"):
    order = preorder(root)
    objects = {op.reads[0]: op.reads for op, _ in order if op.reads}
    return (
        f"******************** EXPLAIN INSTANCE ********************\n\nDB2_VERSION:       {version}\n\n"
        "Database Context:\n----------------\n\tSort Heap size:       256\n\n"
        f"---------------- STATEMENT 1  SECTION 201 ----------------\n\tStatement Type:   {kind}\n\n"
        f"Original Statement:\n------------------\n{sql}\n\nOptimized Statement:\n-------------------\n{sql}\n\n"
        f"Access Plan:\n-----------\n\tTotal Cost: \t\t{root.cost:g}\n\tQuery Degree:\t\t1\n\n"
        "Extended Diagnostic Information:\n--------------------------------\n\nNo extended Diagnostic Information for this statement.\n\n"
        "Plan Details:\n-------------\n\n"
        + "".join(details(*pair) for pair in order)
        + "Objects Used in Access Plan:\n---------------------------\n\n"
        + "".join(described(*reads) for reads in objects.values())
    )


def ship(server, rows=400, name="SHIP"):
    sql = 'SELECT A0."ID" FROM "APP"."ITEMS" A0\n\t\t\tWHERE (A0."TOWN" = \'Ely\') FOR READ ONLY'
    arguments = {"DSTSEVER": "- (NULL).", "RMTQTXT": sql, "SRCSEVER": server}
    return Db2Op(
        name, rows, reads=(f"FED.ITEMS_{server}", "Nickname", 90000), arguments=arguments, cost=40
    )


def federated(left, right):
    join = Db2Op(
        "HSJOIN",
        250,
        [left, right],
        predicates=[("Predicate used in Join", 0.001, "(Q1.ID = Q2.ID)")],
        cost=95,
    )
    return Db2Op("RETURN", 250, [join], cost=95)
