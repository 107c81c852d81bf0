/* The files that describe a site: table sizes and federated servers. */
#include "target.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    plangate_catalog *catalog = plangate_catalog_new();
    REQUIRE(catalog);
    plangate_text text = {data, size};
    plangate_error error;
    plangate_status status = plangate_catalog_read_tables(catalog, text, &error);
    if (status != PLANGATE_OK)
        require_explained(status, &error);
    status = plangate_catalog_read_servers(catalog, text, &error);
    if (status != PLANGATE_OK)
        require_explained(status, &error);
    plangate_catalog_free(catalog);
    return 0;
}
