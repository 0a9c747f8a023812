#include "tuikit/highlighter.h"

#include "tuikit/slots.h"
#include "widgets/syntax.h"

// Colours code with the window's rules. tui-syntax loads it.
namespace graft::tui {
namespace {

constexpr size_t keptTexts = 2000;

class RuleHighlighter final : public Highlighter
{
public:
    explicit RuleHighlighter(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    std::vector<Span> color(const std::string &language, const std::string &text) override
    {
        if (const auto known = m_known.find({language, text}); known != m_known.end())
            return known->second;
        const Syntax syntax =
            language.starts_with('/') ? Syntax::forFile(qs(language)) : Syntax::forLanguage(qs(language));
        if (!syntax.prepare(&m_lifetime, [this] { noteRules(); }))
            return {{text}};
        std::vector<Span> spans;
        Syntax::State state;
        for (const QString &one : qs(text).replace("\r\n", "\n").split('\n')) {
            if (!spans.empty())
                spans.back().text += '\n';
            Syntax::Line colored = syntax.color(one, state);
            state = std::move(colored.state);
            int done = 0;
            for (const auto &[start, length, ink] : colored.runs) {
                spans.emplace_back(one.mid(done, start - done));
                spans.emplace_back(one.mid(start, length), ink);
                done = start + length;
            }
            spans.emplace_back(one.mid(done));
        }
        if (m_known.size() >= keptTexts)
            m_known.clear();
        return m_known[{language, text}] = std::move(spans);
    }

    int revision() const override { return m_revision; }

private:
    void noteRules()
    {
        ++m_revision;
        m_ctx.emit<Redraw>();
    }

    Context m_ctx;
    QObject m_lifetime;
    int m_revision = 0;
    std::map<std::pair<std::string, std::string>, std::vector<Span>> m_known;
};

void apply(Context ctx)
{
    ctx.provide<Highlighter>(ctx.make<RuleHighlighter>(ctx));
}

GRAFT_PLUGIN("tui-highlighter", apply)

} // namespace
} // namespace graft::tui
