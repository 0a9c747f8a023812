#include "client/navigation.h"
#include "client/wording.h"
#include "filetree.h"
#include "viewer.h"
#include "widgets/composerslots.h"
#include "widgets/filterlist.h"
#include "widgets/windowslots.h"

// The Files tab, the viewer that stands in place of the chat, and the picker that finds a file by name.
namespace graft {
namespace {

class FilePage
{
public:
    FilePage(Context ctx, Slots &slots, const CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_slots(slots)
    {
        m_ctx.on<OpenFile>([this, &current](const FileLocation &place) {
            show({});
            show(api::FileParams{.cwd = current.folder(), .path = place.path, .line = place.line});
        });
        m_ctx.connect(&current, &CurrentSession::opened, [this] { show({}); });
        m_ctx.connect(&current, &CurrentSession::promptSent, [this] { show({}); });
        m_ctx.connect(&slots, &Slots::changed, [this](const std::string &slot) {
            if (slot == slot::SessionPage::name && m_file && !m_isChanging)
                giveWay();
        });
    }

    bool isOpen() const { return m_file.has_value(); }
    QWidget *make()
    {
        return makeViewer(m_ctx, m_file.value_or(api::FileParams()), [this] {
            show({});
            m_ctx.emit<FocusComposer>();
        });
    }

private:
    void show(std::optional<api::FileParams> file)
    {
        if (!file && !m_file)
            return;
        m_file = std::move(file);
        m_isChanging = true;
        m_slots.refresh<slot::SessionPage>();
        m_isChanging = false;
    }

    // A file covers the page from which it was opened, but not one that is opened after it.
    void giveWay()
    {
        std::optional<api::FileParams> file = std::exchange(m_file, {});
        const bool isWanted = m_slots.claimant<slot::SessionPage>() != nullptr;
        m_file = std::move(file);
        if (isWanted)
            show({});
    }

    Context m_ctx;
    Slots &m_slots;
    std::optional<api::FileParams> m_file;
    bool m_isChanging = false;
};

struct FilePicker
{
    /// "name:12" opens at that line.
    Task<std::vector<ListRow>> find(std::string typed, Stop stop) const
    {
        const qsizetype colon = qs(typed).lastIndexOf(':');
        const int line = colon < 0 ? 0 : qs(typed).mid(colon + 1).toInt();
        const bool hasLine = line > 0 || typed.ends_with(':');
        std::vector<ListRow> rows;
        const auto take = [&](const api::FileList &found) {
            rows.clear();
            for (const api::FileEntry &file : found.entries)
                rows.push_back({baseName(file.path),
                                qs(file.path).section('/', 0, -2),
                                {},
                                [ctx = ctx, place = FileLocation{"./" + file.path, line}] {
                                    ctx.emit<OpenFile>(place);
                                }});
        };
        co_await ctx.get<Connection>().stream<api::FindFiles>(
            {.cwd = current.folder(),
             .query = hasLine ? typed.substr(0, typed.rfind(':')) : typed,
             .refresh = typed.empty(),
             .withFolders = false},
            take, stop);
        co_return rows;
    }

    void open() const
    {
        auto *list = new FilterList(ctx, Tr::tr("Go to a file by name"));
        list->setEmptyText(Tr::tr("This folder has no files."));
        list->setSource(std::bind_front(&FilePicker::find, this));
    }

    Context ctx;
    const CurrentSession &current;
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &)
{
    const auto findFile = std::bind_front(&FilePicker::open, &ctx.make<FilePicker>(ctx, current));
    auto &page = ctx.make<FilePage>(ctx, slots, current);
    slots.fill<slot::SessionPage>(ctx, "file", {[&] { return page.isOpen(); }, [&] { return page.make(); }},
                                  -10);
    slots.fill<slot::Details>(
        ctx, "files", {Tr::tr("Files"), [=, &current] { return makeFileTree(ctx, current, findFile); }}, 10);
    slots.fill<slot::Actions>(ctx, "open-file", {Tr::tr("Go to file"), Qt::CTRL | Qt::Key_P, findFile});
    slots.fill<slot::Actions>(
        ctx, "files", {Tr::tr("Show the files"), {}, [&slots] { slots.choose<slot::Details>("files"); }});
}

} // namespace

GRAFT_PLUGIN("ui-files", apply)

} // namespace graft
