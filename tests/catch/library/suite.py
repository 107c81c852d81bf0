"""Runs the application's tests after one change, and prints each test's milliseconds as JSON.

usage: python3 -m library.suite CHANGE SEED
"""

import json
import random
import sys
import time
from datetime import datetime, timedelta

import django
from django.conf import settings

settings.configure(
    INSTALLED_APPS=["library"],
    DATABASES={"default": {"ENGINE": "django.db.backends.postgresql", "NAME": "library"}},
    DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
)
django.setup()

from django.db import connection, transaction
from django.db.models import Count, QuerySet

from library.models import Author, Book, Loan

CHANGE = sys.argv[1]
BOOKS = 500000
ROWS = f"""
INSERT INTO library_author (name) SELECT md5(i::text) FROM generate_series(1, 5000) i;
INSERT INTO library_book (author_id, isbn, title, added) SELECT 1 + i % 5000, 'isbn-' || i,
    md5(i::text), timestamp '2020-01-01' + i * interval '5 min' FROM generate_series(1, {BOOKS}) i;
INSERT INTO library_loan (book_id, reader, returned) SELECT 1 + i * 7 % {BOOKS}, i % 90000, i % 9 > 0
    FROM generate_series(1, 900000) i"""
pick = random.Random(sys.argv[2])


def books() -> QuerySet:
    return Book.objects.all() if CHANGE == "added column" else Book.objects.defer("shelf")


def shelf() -> None:
    newest = books().order_by("-added")
    if CHANGE == "prefetch in place of a join":
        newest = newest.prefetch_related("author")
    elif CHANGE != "N+1 from a lost select_related":
        newest = newest.select_related("author")
    for book in newest[:300]:
        assert book.author.name


def scan_barcodes() -> None:
    lookup = "isbn__iexact" if CHANGE == "iexact" else "isbn"
    for _ in range(pick.randint(2, 4)):
        assert books().filter(**{lookup: f"isbn-{pick.randint(1, BOOKS)}"}).exists()


def reader_page() -> None:
    for _ in range(pick.randint(1, 3)):
        loans = Loan.objects.filter(reader=pick.randrange(90000))
        list(loans.select_related("book") if CHANGE == "cheap join" else loans)


def loan_counts() -> None:
    ids = pick.sample(range(1, BOOKS), 400 if CHANGE == "longer IN list" else 150)
    if CHANGE == "N+1 from a count in a loop":
        for book in books().filter(id__in=ids):
            book.loan_set.count()
    else:
        list(books().filter(id__in=ids).annotate(Count("loan")))


def arrivals() -> None:
    day = datetime(2021, 3, pick.randint(1, 28))
    if CHANGE == "cast to a date":
        books().filter(added__date=day.date()).count()
    else:
        books().filter(added__range=(day, day + timedelta(1))).count()


def catalogue() -> None:
    titles = Book.objects.order_by("id").values_list("title")
    list(titles) if CHANGE == "lost slice" else list(titles[:50])


def reminders() -> None:
    """It has always had a loop."""
    loans = Loan.objects.filter(reader__lt=pick.randint(10, 12))
    for loan in loans.select_related("book") if CHANGE == "mended N+1" else loans:
        assert loan.book.title


def lend() -> None:
    loans = [Loan(book_id=n + 1, reader=1, returned=False) for n in range(pick.randint(200, 250))]
    if CHANGE == "inserts in a loop":
        for loan in loans:
            loan.save()
    else:
        Loan.objects.bulk_create(loans)


def give_back() -> None:
    if CHANGE != "deleted test":
        Loan.objects.filter(book_id=pick.randint(1, BOOKS)).update(returned=True)


def new_feature() -> None:
    if CHANGE == "slow new query":
        books().filter(title__icontains="abc12").count()
    elif CHANGE == "cheap new query":
        Author.objects.filter(name__startswith="ab").count()


def timed_tests() -> dict[str, float]:
    tests = [shelf, scan_barcodes, reader_page, loan_counts, arrivals, catalogue, reminders]
    tests += [lend, give_back, new_feature]
    tests *= 4 if CHANGE == "more tests" else 1
    pick.shuffle(tests)
    times: dict[str, float] = {}
    for test in tests:
        with transaction.atomic():
            start = time.perf_counter()
            test()
            ms = (time.perf_counter() - start) * 1000
            times[test.__name__] = min(ms, times.get(test.__name__, ms))
            transaction.set_rollback(True)
    return times


if CHANGE == "migrate":
    with connection.schema_editor() as editor:
        for model in (Author, Book, Loan):
            editor.create_model(model)
    connection.cursor().execute(ROWS.replace("%", "%%"), [])
    connection.cursor().execute("VACUUM ANALYZE")
else:
    print(json.dumps(timed_tests()))
