# Tests of the PostgreSQL readers, on samples and against a throwaway server.
