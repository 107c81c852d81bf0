# Tests of the MySQL, Oracle and Impala readers.
