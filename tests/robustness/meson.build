# Tests of hostile input, failing resources and installation.
