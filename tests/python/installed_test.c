#include "tests/studio/client.h"

Test(python, the_installed_program_serves_an_ordinary_user_in_a_virtual_environment)
{
    const char *run =
        "unset ASYNET_PYTHON; user=(); ((EUID)) || user=(setpriv --reuid=65534 --regid=65534 --clear-groups)\n"
        "PATH=\"$PWD/some where/bin:$PWD/venv/bin:$PATH\"; \"${user[@]}\" asynet run ./mine.py --delay 1ms --json";

    expect(
        0,
        "cmake --install \"$BUILD\" --prefix \"$PWD/some where\" && /usr/bin/python3 -m venv --without-pip venv &&\n"
        "touch \"$(echo venv/lib/*/site-packages)/only_here.py\" && asynet new mine --python &&\n"
        "sed -i 's/^from asynet/import only_here\\n&/' mine.py && chmod -R a+rX .");
    assert_ok(expect(0, "%s", run).json);
    assert_refused("asynet run ./mine.py", "No module named 'only_here'");
    /* Installed into the environment, the package can be imported there. */
    assert_contains(
        expect(
            0,
            "cmake --install \"$BUILD\" --prefix venv >&2 && venv/bin/python -c 'import asynet; print(asynet)'")
            .out,
        "venv/lib/python3/dist-packages/asynet/__init__.py");
}

StudioTest(python, the_studio_runs_a_file_and_follows_its_changes)
{
    expect(0, "asynet new mine --python");
    studio_start("./mine.py");
    assert_integer(ask(0, "run", request("./mine.py -t ring:6", "'layout': false")), "outcome.messages", 7);
    assert_integer(ask(0, "real", request("./mine.py -t line:3 --net udp --delay 1ms", "'layout': false")),
                   "outcome.messages", 2);
    expect(0, "sed -i 's/depth + 1$/depht + 1/' mine.py");
    assert_contains(text_at(ask(3, "run", request("./mine.py", "'layout': false")), "error"), "depht");
}
