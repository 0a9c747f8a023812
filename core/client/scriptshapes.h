#pragma once

#include "client/clientscripts.h"
#include "client/navigation.h"
#include "client/scriptentry.h"

// What the surfaces share in making a slot's value of a script's entry.
namespace graft {

template<class Value>
void addShape(const Context &ctx, SlotShape shape, Value (*adapt)(const ScriptEntryPtr &))
{
    shape.adapt = adapt;
    ctx.get<ClientScripts>().addShape(ctx, typeid(Value), std::move(shape));
}

/// For SlotShape::firstOrder.
inline constexpr int afterGraftsOwn = 10'000;

/// What an entry of each shape has. A surface gives each its own adapter.
namespace shapes {
inline const SlotShape panel{"panel", {"render"}};
inline const SlotShape tab{"tab", {"title", "render"}};
inline const SlotShape page{.name = "page",
                            .needs = {"title", "when", "render"},
                            .allows = {"onClose"},
                            .firstOrder = afterGraftsOwn};
inline const SlotShape overlay{
    .name = "overlay", .needs = {"title", "render"}, .allows = {"onClose"}, .needsGesture = true};
inline const SlotShape theme{"theme", {"title", "base", "colors"}};
inline const SlotShape command{.name = "command",
                               .needs = {"title", "run"},
                               .allows = {"shortcut", "when"},
                               .firstOrder = afterGraftsOwn};
inline const SlotShape sessionAction{"session action", {"title", "run"}};
inline const SlotShape card{"card", {"render"}};
inline const SlotShape resultCard{
    .name = "result card", .needs = {"tools", "render"}, .firstOrder = afterGraftsOwn};
inline const SlotShape callAction{"call action", {"title", "run"}, {"tools"}};
inline const SlotShape messageAction{"message action", {"title", "run"}, {"role"}};
inline const SlotShape callPanel{"call panel", {"render"}};
inline const SlotShape notice{"notice", {"render"}};
inline const SlotShape question{"question", {"render"}};
} // namespace shapes

/// The entry's title, on one short line. Throws if it has none.
QString titleOf(const ScriptEntry &entry);

/// Those whose values are the same on every surface: completions, models and the title.
void addSharedShapes(const Context &ctx);

Json propsOf(const ToolUse &use);
Json propsOf(const api::SessionInfo &session);
Json propsOf(int64_t seq, api::Role role, const api::Message &message);
/// Whose messages a message action is for.
api::Role roleOf(const ScriptEntry &entry);
std::function<bool(const ToolUse &)> toolFilterOf(const ScriptEntry &entry);

void redrawSlot(const ScriptEntry &entry);
void tellClosed(const ScriptEntry &entry);

/// A page covers what the user needs, so they can always close it, and only they can bring it back.
class ScriptPage : public ScriptView
{
public:
    explicit ScriptPage(const ScriptEntryPtr &entry)
        : ScriptView(entry)
        , m_title(titleOf(*entry))
    {
        connect(this, &ScriptView::changed, this, &ScriptPage::reviewClaim);
        connect(entry->link.get(), &ScriptLink::used, this, [this] {
            m_isClosed = false;
            reviewClaim();
        });
        listen<ClosePages>(entry->link->ctx, this, [this] { close(); });
    }

    bool claims() const { return m_claims; }

    const QString &title() const { return m_title; }

    void close()
    {
        if (!m_claims)
            return;
        m_isClosed = true;
        tellClosed(entry());
        reviewClaim();
    }

private:
    void reviewClaim()
    {
        if (std::exchange(m_claims, frame().isOffered && !m_isClosed) != m_claims)
            redrawSlot(entry());
    }

    QString m_title;
    bool m_isClosed = false;
    bool m_claims = false;
};

} // namespace graft
