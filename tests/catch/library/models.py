from django.db import models


class Author(models.Model):
    name = models.CharField(max_length=60)


class Book(models.Model):
    author = models.ForeignKey(Author, models.CASCADE)
    isbn = models.CharField(max_length=20, db_index=True)
    title = models.CharField(max_length=80)
    added = models.DateTimeField(db_index=True)
    shelf = models.IntegerField(null=True)


class Loan(models.Model):
    book = models.ForeignKey(Book, models.CASCADE)
    reader = models.IntegerField(db_index=True)
    returned = models.BooleanField()
