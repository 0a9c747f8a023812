#include "kernel/jsonfile.h"

#include "kernel/savefile.h"
#include "kernel/savelock.h"

#include <QFileInfo>
#include <QFileSystemWatcher>
#include <sys/stat.h>

namespace graft {
namespace {

constexpr size_t maxJsonFileBytes = 4 << 20;
// Editors save in several steps, such as truncating and then writing.
constexpr Milliseconds savingTime(50);

} // namespace

JsonFile::JsonFile(Path path, Content content)
    : m_path(std::move(path))
    , m_content(content)
{}

const Json &JsonFile::value()
{
    struct stat status = {};
    ::stat(m_path.c_str(), &status);
    const std::array<int64_t, 4> stamp{int64_t(status.st_ino), status.st_size, status.st_ctim.tv_sec,
                                       status.st_ctim.tv_nsec};
    if (std::exchange(m_stamp, stamp) != stamp) {
        try {
            m_value = read();
            m_problem.clear();
            ++m_revision;
        } catch (const Error &error) {
            m_problem = error.what();
            logWarning(m_problem);
        }
    }
    return m_value;
}

Task<> JsonFile::update(std::function<void(Json &)> edit, Stop stop) const
{
    const Descriptor lock = co_await lockForSaving(m_path, stop);
    co_await offThread([&] {
        Json value = read();
        edit(value);
        write(value);
    });
}

Json JsonFile::read() const
{
    const std::string text = readTextFile(m_path, maxJsonFileBytes).value_or("");
    if (trimmed(text).empty())
        return Json::object();
    Json value;
    try {
        value = parseJson(text);
    } catch (const Error &error) {
        const std::string_view problem = error.what();
        throw Error("%1: %2", m_path,
                    m_content == Content::Secret ? problem.substr(0, problem.find(':')) : problem);
    }
    if (!value.is_object())
        throw Error(Tr::tr("%1 must hold a JSON object"), m_path);
    return value;
}

void JsonFile::write(const Json &value) const
{
    const std::string text = dumpJson(value, 2) + '\n';
    if (text.size() > maxJsonFileBytes)
        throw Error(Tr::tr("%1 would be larger than the limit of %2 bytes"), m_path, maxJsonFileBytes);
    saveFile(m_path, text);
}

const Json &valueAt(const Json &root, const JsonPath &path)
{
    static const Json none;
    const Json *place = &root;
    for (const std::string &key : path) {
        const auto found = place->find(key);
        place = found == place->end() ? &none : &*found;
    }
    return *place;
}

void setValueAt(Json &root, const JsonPath &path, Json value)
{
    Json *parent = nullptr;
    Json *place = &root;
    for (const std::string &key : path) {
        if (!place->is_object() && !place->is_null())
            throw Error(Tr::tr("cannot set %1, because what should hold \"%2\" is not an object"),
                        join(path, "."), key);
        parent = std::exchange(place, &(*place)[key]);
    }
    if (parent && value.is_null())
        parent->erase(path.back());
    else
        *place = std::move(value);
}

void watchFiles(const Context &ctx, std::vector<Path> files, std::function<void()> changed)
{
    auto &watcher = ctx.make<QFileSystemWatcher>();
    auto &saved = ctx.make<QTimer>();
    saved.setSingleShot(true);
    saved.setInterval(savingTime);
    // A file that is new, or was saved by renaming, is seen only through its folder.
    const auto watchAll = [&watcher, files = std::move(files)] {
        for (const Path &path : files) {
            const QFileInfo file(qs(path.native()));
            for (const QString &place : {file.filePath(), file.path()}) {
                if (!(watcher.files() + watcher.directories()).contains(place) && QFileInfo::exists(place))
                    watcher.addPath(place);
            }
        }
    };
    for (const auto signal : {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged}) {
        ctx.connect(&watcher, signal, [&saved] {
            if (!saved.isActive())
                saved.start();
        });
    }
    ctx.connect(&saved, &QTimer::timeout, [watchAll, changed = std::move(changed)] {
        watchAll();
        changed();
    });
    watchAll();
}

} // namespace graft
