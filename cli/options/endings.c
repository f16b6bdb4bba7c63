#include "cli/options/endings.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

enum { BYTES_COMPARED = 1024 };

/* Each ending stands between dots. */
static const struct {
    const char *name, *endings;
} kinds[] = {
    {"source code",
     ".c.h.cc.cpp.cxx.hh.hpp.def.inc.py.js.mjs.ts.go.rs.rb.java.kt.scala.clj.cs.hs.ml.erl.ex.exs."
     "lua.pl.php.swift.zig.sh.bash.mk.cmake."},
    {"a compiled program", ".so.o.a.jar.pyc."},
    {"a history", ".edn."},
    {"a history or a trace", ".jsonl."},
    {"a log", ".log."},
    {"a text", ".txt."},
    {"a document", ".md.tex.pdf.ipynb."},
    {"a key", ".key.pem."},
    {"a file of settings", ".yaml.yml.toml."},
    {"a topology", ".edges.edgelist.adjlist.gml.graphml.gexf.net.mtx.dimacs.dot.gv."},
    {"a file of data", ".csv.tsv.json.xml."},
    {"a page", ".html.htm."},
    {"a picture", ".svg.png.jpg."},
};

/* The beginnings are patterns for the first line, as the shell has them. */
static const struct {
    enum option option;
    const char *endings, *beginnings[8];
} outputs[] = {
    {OPTION_TRACE, ".jsonl.json.log.txt.", {"{\"asynet\":\"trace\"*"}},
    {OPTION_HISTORY, ".jsonl.json.log.txt.", {"{\"asynet\":\"history\"*"}},
    {OPTION_HTML, ".html.htm.", {"<!doctype html>*"}},
    {OPTION_SVG, ".svg.", {"<svg *"}},
    {OPTION_DIAGRAM, ".svg.", {"<svg *"}},
    {OPTION_DOT, ".dot.gv.", {"graph {*", "digraph {*"}},
    {OPTION_CSV, ".csv.txt.", {"*seed,nodes,messages,*"}},
    {OPTION_OUTPUT,
     ".edges.edgelist.csv.tsv.dot.gv.gml.graphml.xml.json.txt.",
     {"* * {'delay': *", "source,target*", "graph {*", "digraph {*", "graph \\[*", "<[?]xml *",
      "{\"directed\": *"}},
};

static bool begins_like(const char *path, const char *const *patterns)
{
    char line[BYTES_COMPARED];
    FILE *file = fopen(path, "re");

    if (!file)
        return false;

    bool has_line = fgets(line, sizeof line, file);

    fclose(file);
    for (; has_line && *patterns; patterns++)
        if (fnmatch(*patterns, line, 0) == 0)
            return true;
    return false;
}

static const char *kind_of(const char *ending)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcasestr(kinds[i].endings, ending))
            return kinds[i].name;
    return NULL;
}

const char *ending_foreign_to(enum option option, const char *path)
{
    const char *dot = strrchr(basename(path), '.');
    char ending[16];

    if (!dot)
        return NULL;
    snprintf(ending, sizeof ending, "%.14s.", dot);
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (outputs[i].option == option &&
            (strcasestr(outputs[i].endings, ending) || begins_like(path, outputs[i].beginnings)))
            return NULL;
    return kind_of(ending);
}
