#pragma once

#include "api/mcpapps.h"
#include "desktop.h"
#include "kernel/installation.h"
#include "kernel/savefile.h"

#include <QDir>

namespace graft::test {

/// A user with two of tests/support/appserver.mjs, "mine" and "other".
class AppUser : public Scratch
{
public:
    explicit AppUser(const Json &ui = Json::object())
    {
        Json rows;
        for (const char *name : {"mine", "other"}) {
            write(root / name / "ui.json", dumpJson(ui));
            const Json words =
                Json::array({QT_TESTCASE_SOURCEDIR "/../support/appserver.mjs", (root / name).string()});
            rows.push_back({{"id", name},
                            {"name", "mcp-client"},
                            {"config", {{"serverName", name}, {"command", "node"}, {"args", words}}}});
        }
        write(profilePatch, "- insert: " + dumpJson(rows) + '\n');
    }

    void patch(const std::string &lines) const { write(profilePatch, read(profilePatch) + lines); }

    static Call showing(const std::string &name, int height = 200)
    {
        return {"mcp__mine__show", {{"name", name}, {"height", height}}, "call_" + name};
    }

    /// Has the model show an app, and waits until that runs.
    void show(const Desktop &desktop, const std::string &name = "one", int height = 200)
    {
        model.add({{.calls = {showing(name, height)}}, say("Shown " + name)});
        Desktop::get("Message")->setFocus();
        Desktop::send("Show it");
        if (!desktop.finishes(qs("Shown " + name))
            || run("await new Promise(requestAnimationFrame); return 1", name) != 1)
            throw Error("the app %1 never ran", name);
    }

    /// Has the app begin on the body of an async function. `answer` waits for its value.
    void order(const std::string &code, const std::string &name = "one") const
    {
        remove(root / "mine" / (name + ".answer"));
        saveFile(root / "mine" / (name + ".order"), code);
    }
    Json answer(const std::string &name = "one") const
    {
        const Path file = root / "mine" / (name + ".answer");
        if (!eventually([&] { return exists(file) && !read(file).empty(); }))
            throw Error("the app %1 never answered. On show: %2", name, Desktop::text());
        return parseJson(read(file));
    }
    Json run(const std::string &code, const std::string &name = "one") const
    {
        order(code, name);
        return answer(name);
    }
    /// Waits until an expression holds in the app.
    [[nodiscard]] bool holds(const std::string &condition) const
    {
        return run(fill("while (!(%1)) await sleep(20); return true", condition)) == true;
    }

    std::string heard(const std::string &server = "mine") const { return read(root / server / "heard"); }
};

inline QWidget *appSurface()
{
    return Desktop::get("App mine/show");
}

inline void clickApp(QPoint place = {20, 10})
{
    QTest::mouseClick(appSurface(), Qt::LeftButton, {}, place);
}

/// The ids of the processes under one.
inline QStringList processesUnder(const QString &id)
{
    QStringList found;
    for (const QString &thread : QDir("/proc/" + id + "/task").entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        QFile children("/proc/" + id + "/task/" + thread + "/children");
        if (!children.open(QIODevice::ReadOnly))
            continue;
        for (const QString &child : QString(children.readAll()).split(' ', Qt::SkipEmptyParts))
            found << child << processesUnder(child);
    }
    return found;
}

inline QByteArray aboutProcess(const QString &id, const QString &name)
{
    QFile file("/proc/" + id + '/' + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// In the order of their starts.
inline QStringList viewers()
{
    QStringList found = processesUnder("self");
    found.removeIf(
        [](const QString &id) { return !aboutProcess(id, "cmdline").contains("/graft-app-viewer"); });
    return found;
}

inline qsizetype viewerCount()
{
    return viewers().size();
}

/// The process that runs the page, which has the same command line as the one that forked it.
inline QString rendererOf(const QString &viewer)
{
    for (const QString &id : processesUnder(viewer)) {
        for (const QString &thread : QDir("/proc/" + id + "/task").entryList()) {
            if (aboutProcess(id, "task/" + thread + "/comm") == "Compositor\n")
                return id;
        }
    }
    throw Error("the viewer %1 has no renderer", viewer);
}

} // namespace graft::test
