#include "client/bursts.h"
#include "client/lifetime.h"
#include "loader/uipresetchoice.h"
#include "widgets/filterlist.h"
#include "widgets/frameslots.h"
#include "widgets/layouts.h"
#include "widgets/schemaform.h"
#include "widgets/toast.h"

#include <QMenu>

// Chooses among the UI presets. The loader applies the choice.
namespace graft {
namespace {

const std::string focus = "focus";

using UiPresetsChange = Emit<"ui-presets/change">;

class UiPresets
{
public:
    explicit UiPresets(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    const std::string &chosen() const { return m_chosen; }
    const std::vector<std::string> &names() const { return m_names; }
    Path folder() const { return uipreset::folder(m_ctx.get<Launch>()); }

    void look()
    {
        m_ctx.spawn("listing UI presets", [this](Stop stop) { return read(std::move(stop)); });
    }

    Task<> read(Stop stop)
    {
        auto found = co_await offThread([launch = m_ctx.get<Launch>()] {
            return std::pair(uipreset::chosen(launch), uipreset::names(launch));
        });
        throwIfStopped(stop);
        std::tie(m_chosen, m_names) = std::move(found);
        m_ctx.emit<UiPresetsChange>();
    }

    void choose(const std::string &name)
    {
        m_ctx.spawn("choosing a UI preset", std::bind_front(&UiPresets::switchTo, this, name));
    }

private:
    Task<> switchTo(std::string name, Stop stop)
    {
        try {
            co_await uipreset::choose(m_ctx, std::move(name), std::move(stop));
        } catch (const Error &error) {
            toastFailure(m_ctx, Tr::tr("The layout was not changed: %1"))(error.what());
        }
    }

    Context m_ctx;
    std::string m_chosen = uipreset::usual;
    std::vector<std::string> m_names;
};

void showPicker(const Context &ctx, UiPresets &presets)
{
    (new FilterList(ctx, Tr::tr("Choose a layout")))
        ->setSource([&presets](std::string query, Stop stop) -> Task<std::vector<ListRow>> {
            co_await presets.read(std::move(stop));
            std::vector<ListRow> rows;
            for (const std::string &name : presets.names()) {
                if (uipreset::titleOf(name).contains(qs(query), Qt::CaseInsensitive))
                    rows.push_back({uipreset::titleOf(name),
                                    {},
                                    name == presets.chosen() ? Tr::tr("In use") : QString(),
                                    [&presets, name] { presets.choose(name); }});
            }
            co_return rows;
        });
}

Button *makeChooser(const Context &ctx, UiPresets &presets, Button::Kind kind)
{
    auto *button = new Button({}, kind);
    button->setAccessibleName(Tr::tr("Layout"));
    button->setDropdown([&presets](QMenu &menu) {
        for (const std::string &name : presets.names()) {
            QAction *item = menu.addAction(uipreset::titleOf(name).replace('&', "&&"),
                                           [&presets, name] { presets.choose(name); });
            item->setCheckable(true);
            item->setChecked(name == presets.chosen());
        }
    });
    const auto refresh = [button, &presets] { button->setText(uipreset::titleOf(presets.chosen())); };
    listen<UiPresetsChange>(ctx, button, refresh);
    refresh();
    return button;
}

// A preset may leave no other way back in sight.
QWidget *makeWayBack(const Context &ctx, UiPresets &presets)
{
    Button *button = makeChooser(ctx, presets, Button::Flat);
    QWidget *holder = holding(row({button}));
    const auto refresh = [button, &presets] { button->setHidden(presets.chosen() == uipreset::usual); };
    listen<UiPresetsChange>(ctx, button, refresh);
    refresh();
    return holder;
}

QWidget *makeSection(const Context &ctx, UiPresets &presets)
{
    presets.look();
    auto *card = new Card;
    addCardLine(card, settingLine(Tr::tr("Layout"),
                                  Tr::tr("Every window changes at once. Your own layouts are files in %1.")
                                      .arg(qs(presets.folder().native())),
                                  row({makeChooser(ctx, presets, Button::Normal)})));
    return scrollingPage(column(
        {sectionHeading(Tr::tr("Layout"), Tr::tr("A layout names the plugins that make up the window.")),
         card, stretch}));
}

void apply(Context ctx, Launch &, Loader &, Slots &slots)
{
    auto &presets = ctx.make<UiPresets>(ctx);
    onBurstOf<LoaderChange>(ctx, [&presets] { presets.look(); });
    slots.fill<slot::Actions>(
        ctx, "ui-preset", {Tr::tr("Choose a layout…"), {}, [ctx, &presets] { showPicker(ctx, presets); }});
    slots.fill<slot::Actions>(
        ctx, "ui-preset-focus",
        {Tr::tr("Enter or leave the focus layout"), Qt::CTRL | Qt::SHIFT | Qt::Key_F,
         [&presets] { presets.choose(presets.chosen() == focus ? uipreset::usual : focus); }});
    slots.fill<slot::HeaderEnd>(ctx, "ui-preset", [ctx, &presets] { return makeWayBack(ctx, presets); }, -10);
    slots.fill<slot::SettingsSection>(
        ctx, "layout", {Tr::tr("Layout"), [ctx, &presets] { return makeSection(ctx, presets); }}, 45);
}

GRAFT_PLUGIN("ui-presets", apply)

} // namespace
} // namespace graft
