#include "cli/plugin/calls.h"

#include <regex.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/text.h"
#include "drivers/guard.h"

/* clang-format off */
static const char pure_names[] =
    "^(asynet_.*"
    /* What compilers add by themselves. */
    "|__(asan|ubsan|sanitizer|stack_chk|aeabi)_.*|_ITM_.*|__cxa_finalize|__gmon_start__"
    /* These end the run with a failure, so a search that ends well has not met them. */
    "|abort|__assert_fail"
    /* The C library has some under other names too, as __memcpy_chk or __isoc99_sscanf. */
    "|(__|__isoc[0-9]+_)?("
        "mem(cpy|pcpy|ccpy|move|set|cmp|cmpeq|r?chr|mem)|bcmp|bzero|stpn?cpy|ffsl?l?"
        "|str(n?len|[nl]?cpy|[nl]?cat|n?(case)?cmp|r?chr|chrnul|(case)?str|c?spn|pbrk|sep|tok_r)"
        "|strto(u?ll?|[ui]max|d|f|ld)|ato(i|ll?|f)|v?sn?printf|v?sscanf|qsort(_r)?|bsearch|rand_r"
        "|(l?l?|imax)(abs|div)|hton[ls]|ntoh[ls]|ctype_(b|tolower|toupper)_loc|to(lower|upper)"
        "|is(alnum|alpha|blank|cntrl|x?digit|graph|lower|print|punct|space|upper)"
        "|(a?(sin|cos|tan)h?|atan2|sincos|exp(2|10|m1)?|log(2|10|1p|b)?|ilogb|pow|sqrt|cbrt|hypot|erfc?"
            "|tgamma|ceil|floor|trunc|l?l?(round|rint)|nearbyint|f(abs|max|min|mod|dim|ma)|remainder|modf"
            "|frexp|ldexp|scalbn|copysign|nextafter|nan|isnan|isinf|finite|fpclassify|signbit)[fl]?"
    ")(_chk)?)$";
/* clang-format on */

/* The C library reaches that variable through a function. */
static bool is_errno(const char *name)
{
    return strcmp(name, "__errno_location") == 0;
}

/* "__printf_chk" is what the user wrote as "printf". */
static const char *name_as_written(const char *name, struct arena *arena)
{
    size_t length = strlen(name);

    if (strncmp(name, "__isoc", strlen("__isoc")) == 0 && strchr(name + 2, '_'))
        return strchr(name + 2, '_') + 1;
    if (is_errno(name))
        return "errno";
    /* A compiler turns simple calls of the first into the second. */
    if (TEXT_IS_ANY(name, "puts", "putchar"))
        return arena_format(arena, "printf or %s", name);
    if (TEXT_IS_ANY(name, "fputs", "fputc", "fwrite"))
        return arena_format(arena, "fprintf or %s", name);
    if (length > strlen("___chk") && name[0] == '_' && strcmp(name + length - strlen("_chk"), "_chk") == 0)
        return arena_format(arena, "%.*s", (int)(length - strlen("___chk")), name + 2);
    return name;
}

static bool came_before(const struct object *object, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (strcmp(object->imports.at[i].name, object->imports.at[index].name) == 0)
            return true;
    return false;
}

/* The impure functions, or else variables, with commas between; or NULL. */
static const char *list_impure(const struct object *object, const regex_t *pure, bool variables,
                               struct arena *arena)
{
    const char *list = NULL;

    for (size_t i = 0; i < object->imports.count; i++) {
        const struct import *import = &object->imports.at[i];

        if ((import->is_variable || is_errno(import->name)) == variables &&
            regexec(pure, import->name, 0, NULL, 0) == REG_NOMATCH && !came_before(object, i))
            list = arena_format(arena, "%s%s%s", list ? list : "", list ? ", " : "",
                                name_as_written(import->name, arena));
    }
    return list;
}

const char *calls_find_impurity(const struct object *object, struct arena *arena)
{
    regex_t pure;

    if (object->has_thread_locals)
        return "has a thread-local variable, which is no part of any node's state";
    if (regcomp(&pure, pure_names, REG_EXTENDED | REG_NOSUB) != 0)
        out_of_memory();

    const char *functions = list_impure(object, &pure, false, arena),
               *names = functions ? functions : list_impure(object, &pure, true, arena);

    regfree(&pure);
    return names ? arena_format(arena, "%s %s, beyond the runtime and pure functions",
                                functions ? "calls" : "uses", names)
                 : NULL;
}

static void refuse_exit(int status)
{
    guard_stop("called _exit(%d), or one of its kin", status);
}

static void refuse_thread_exit(void)
{
    guard_stop("called pthread_exit, or one of its kin");
}

static void refuse_fork(void)
{
    guard_stop("called fork, or one of its kin");
}

static void refuse_exec(void)
{
    guard_stop("called exec, or one of its kin");
}

static void refuse_spawn(void)
{
    guard_stop("called system, popen or posix_spawn, or one of their kin");
}

static bool makes_process(long system_call)
{
#ifdef SYS_fork
    if (system_call == SYS_fork || system_call == SYS_vfork)
        return true;
#endif
    return system_call == SYS_clone || system_call == SYS_clone3;
}

static long filter_system_call(long number, long a, long b, long c, long d, long e, long f)
{
    if (number == SYS_exit || number == SYS_exit_group)
        refuse_exit((int)a);
    if (makes_process(number))
        refuse_fork();
    if (number == SYS_execve || number == SYS_execveat)
        refuse_exec();
    return syscall(number, a, b, c, d, e, f);
}

/* The guard hears of exit() itself, whoever calls it. */
static void *stand_in_for(const char *name)
{
    if (TEXT_IS_ANY(name, "_exit", "_Exit", "quick_exit"))
        return refuse_exit;
    if (TEXT_IS_ANY(name, "pthread_exit", "thrd_exit"))
        return refuse_thread_exit;
    if (TEXT_IS_ANY(name, "fork", "_Fork", "vfork", "forkpty", "daemon", "clone"))
        return refuse_fork;
    if (TEXT_IS_ANY(name, "execl", "execle", "execlp", "execv", "execve", "execvp", "execvpe", "fexecve",
                    "execveat"))
        return refuse_exec;
    if (TEXT_IS_ANY(name, "system", "popen", "posix_spawn", "posix_spawnp", "pidfd_spawn", "pidfd_spawnp",
                    "wordexp"))
        return refuse_spawn;
    return strcmp(name, "syscall") == 0 ? filter_system_call : NULL;
}

void calls_intercept(const struct object *object)
{
    for (size_t i = 0; i < object->imports.count; i++)
        if (stand_in_for(object->imports.at[i].name))
            object_redirect(object, &object->imports.at[i], stand_in_for(object->imports.at[i].name));
}
