"""A Django application's test suite, on a few rows. With "n+1", a page has lost its join."""

import os
import sys

import django
from django.conf import settings
from django.db import connection, models, transaction

database = {"ENGINE": "django.db.backends.postgresql", "NAME": os.environ["PGDATABASE"]}
settings.configure(DATABASES={"default": database}, USE_TZ=True)
django.setup()


class Author(models.Model):
    email = models.TextField(unique=True)

    class Meta:
        app_label = "press"


class Book(models.Model):
    author = models.ForeignKey(Author, models.CASCADE)
    year = models.IntegerField(db_index=True)

    class Meta:
        app_label = "press"


def main(change, year):
    if change == "migrate":
        with connection.schema_editor() as editor:
            editor.create_model(Author)
            editor.create_model(Book)
        return
    with transaction.atomic():
        authors = Author.objects.bulk_create(Author(email=f"secret{i}@{year}") for i in range(60))
        Book.objects.bulk_create(Book(author=author, year=year) for author in authors)
        books = Book.objects.filter(year=year)
        books = books if change == "n+1" else books.select_related("author")
        assert len({book.author.email for book in books[:100]}) == 60
        assert Author.objects.get(email=f"secret7@{year}") == authors[7]
        assert len(list(authors[7].book_set.iterator())) == 1
        transaction.set_rollback(True)


main(sys.argv[1], int(sys.argv[2]))
