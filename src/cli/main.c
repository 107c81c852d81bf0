#include "cli/options.h"
#include "cli/report/json_values.h"

int main(int count, char **arguments)
{
    struct options options;
    enum exit_status status;
    json_set_up();
    if (options_parse(&options, count, arguments, &status))
        status = commands[options.command].run(&options);
    options_free(&options);
    return (int)status;
}
