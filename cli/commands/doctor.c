#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/numbers.h"
#include "cli/commands.h"
#include "cli/plugin/plugin.h"
#include "drivers/real/real_network.h"
#include "engine/values/value_json.h"
#include "views/terminal.h"

static void tell(const char *what, bool works, const char *words)
{
    print(stdout, works ? GREEN : YELLOW, "%s %s", works ? "✓" : "✗", what);
    print_wrapped(stdout, words, 2 + (int)strlen(what), 15);
}

static bool has_compiler(void)
{
    return system("command -v ${CC:-cc} >/dev/null") == 0;
}

static bool has_python(void)
{
    return system(
               "\"${ASYNET_PYTHON:-python3}\" -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null") ==
           0;
}

int command_doctor(const struct arguments *arguments, struct failure *failure)
{
    enum { FILES_PER_NODE = 2, OTHER_FILES = 64 };
    struct fabric_support support = fabric_probe();
    bool namespaces = !support.namespaces.status, netem = !support.netem.status, compiler = has_compiler();
    const char *net = net_names[namespaces ? NET_NETNS : NET_UDP],
               *shaper = shaper_names[netem ? SHAPER_NETEM : SHAPER_BUILTIN];
    bool python = has_python();
    char *include = plugin_include_folder(), *package = plugin_python_package();
    struct rlimit files, processes;

    getrlimit(RLIMIT_NOFILE, &files);
    getrlimit(RLIMIT_NPROC, &processes);

    int64_t nodes =
        least(REAL_NODE_LIMIT, least(((int64_t)(files.rlim_max & INT64_MAX) - OTHER_FILES) / FILES_PER_NODE,
                                     (int64_t)(processes.rlim_cur & INT64_MAX)));

    if (option_value(arguments, OPTION_JSON)) {
        print_json(json_pack("{sb sb sb sb sb ss ss sI so* so*}", "namespaces", namespaces, "netem", netem,
                             "netem_seeded", support.netem_seeded, "compiler", compiler && include, "python",
                             python && package, "net", net, "shaper", shaper, "most_nodes", (json_int_t)nodes,
                             "namespaces_advice", namespaces ? NULL : text_to_json(support.namespaces.text),
                             "netem_advice", netem ? NULL : text_to_json(support.netem.text)));
    } else {
        tell("namespaces", namespaces,
             namespaces ? "--net netns and `asynet lab` work" : support.namespaces.text);
        tell("netem", netem,
             !netem ? support.netem.text
             : support.netem_seeded
                 ? "--shaper netem works"
                 : "--shaper netem works, but --seed decides its draws only from Linux 6.6 on");
        tell("compiler", compiler && include,
             !compiler ? "your own algorithms in C need one; install gcc, or set CC"
             : include ? "`asynet run ./FILE.c` works"
                       : "<asynet/asynet.h> is not near this program; install both with `cmake --install`");
        tell("python", python && package,
             !python
                 ? "your own algorithms in Python need 3.9 or later; install python3, or set ASYNET_PYTHON"
             : package ? "`asynet run ./FILE.py` works"
                       : "the Python package is not near this program; install both with `cmake --install`");
        print(stdout, PLAIN,
              "\n`asynet run` will use --net %s --shaper %s, for up to %s. --net sim works anywhere.\n", net,
              shaper, show_count(nodes, "node").text);
    }
    free(include);
    free(package);
    return STATUS_OK;
}
