#include "kernel/fiber.h"
#include "kernel/installation.h"
#include "loader/catalog.h"
#include "tuikit/highlighter.h"
#include "tuikit/slots.h"

// The rules of languages need Qt's GUI library, so they are a module of the window's package. It is loaded
// when there is first code to colour. Without it, code stays plain.
namespace graft::tui {
namespace {

class DeferredHighlighter final : public Highlighter
{
public:
    explicit DeferredHighlighter(Context ctx)
        : m_inner(ctx.isolate(std::string(serviceName)))
    {}

    std::vector<Span> color(const std::string &language, const std::string &text) override
    {
        if (!std::exchange(m_isAsked, true))
            m_inner.spawn("loading the highlighter", std::bind_front(&DeferredHighlighter::load, this));
        Highlighter *loaded = m_inner.find<Highlighter>();
        return loaded ? loaded->color(language, text) : std::vector<Span>{{text}};
    }

    int revision() const override
    {
        const Highlighter *loaded = m_inner.find<Highlighter>();
        return loaded ? 1 + loaded->revision() : 0;
    }

private:
    Task<> load(Stop stop) const
    {
        // Not in the middle of a frame.
        co_await sleep(Milliseconds(0), stop);
        const Path module = privateFile("tui-highlighter.so");
        if (!exists(module))
            co_return;
        static const Plugin plugin = openPluginLibrary(module).second;
        co_await m_inner.mount(plugin)->settled(stop);
        m_inner.emit<Redraw>();
    }

    Context m_inner;
    bool m_isAsked = false;
};

void apply(Context ctx)
{
    ctx.provide<Highlighter>(ctx.make<DeferredHighlighter>(ctx));
}

GRAFT_PLUGIN("tui-syntax", apply)

} // namespace
} // namespace graft::tui
