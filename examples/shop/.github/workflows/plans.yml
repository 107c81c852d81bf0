name: plans
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-24.04
    services:
      postgres:
        image: postgres:15
        env:
          POSTGRES_PASSWORD: ci
        ports: ["5432:5432"]
        options: --health-cmd pg_isready --health-interval 2s --health-retries 30
    env:
      PGHOST: localhost
      PGUSER: postgres
      PGPASSWORD: ci
    steps:
      - uses: actions/checkout@v4
      # Keep plangate's Debian package in the repository, or fetch it from where you keep builds.
      - run: sudo apt-get install -y ./tools/plangate_*.deb
      - run: cat migrations/*.sql | psql --quiet --set ON_ERROR_STOP=1
      - run: plangate capture --table-sizes sizes.csv -o dumps queries
      - run: plangate check --baseline accepted dumps --format github
      - if: ${{ failure() }}
        uses: actions/upload-artifact@v4
        with:
          name: dumps
          path: dumps
