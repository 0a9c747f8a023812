#include "widgets/callcard.h"
#include "widgets/layouts.h"

#include <QRegularExpression>
#include <QUrl>

namespace graft {
namespace {

std::string failureOf(const ToolUse &use)
{
    return use.state == ToolUse::State::Failed ? std::string(firstBytes(use.result, 500)) : "";
}

class PageCard : public CallCard
{
public:
    explicit PageCard(Slots &slots)
        : CallCard(&slots)
    {}

    void present(const ToolUse &use) override
    {
        setHeading(Tr::tr("Web page"), use.argument("url"));
        subject()->setWebAddress(qs(use.argument("url")));
        setOutcome(use);
        setOutput(failureOf(use));
    }
};

class SearchCard : public CallCard
{
public:
    explicit SearchCard(Slots &slots)
        : CallCard(&slots)
    {}

    void present(const ToolUse &use) override
    {
        const auto report = use.report<api::LookupReport>();
        setHeading(Tr::tr("Web search"), queriesOf(use));
        setOutcome(use, report ? Tr::tr("%n result(s)", nullptr, int(report->count)) : QString());
        setOutput(failureOf(use));
        if (report && report->count > 0)
            addSources(qs(use.result));
    }

private:
    static std::string queriesOf(const ToolUse &use)
    {
        const Json arguments = Json::parse(use.arguments, nullptr, false);
        std::vector<std::string> texts;
        for (const Json &query : arguments.contains("queries") ? arguments["queries"] : Json())
            texts.push_back(query.is_string() ? query.get<std::string>() : dumpJson(query));
        return join(texts, " · ");
    }

    /// In the result, each source is a paragraph that opens with its title, if any, and its address.
    void addSources(const QString &result)
    {
        constexpr int shownSources = 5;
        static const QRegularExpression source(R"(\n\n(?:(.+)\n)??(https?://\S+))");
        QBoxLayout *first = column({}, 4), *rest = column({}, 4);
        for (const QRegularExpressionMatch &match : source.globalMatch(result)) {
            auto *link = new LinkButton(Label::Body);
            link->setLabel(match.captured(match.capturedLength(1) > 0 ? 1 : 2));
            link->setWebAddress(match.captured(2));
            auto *site = new Label(QUrl(match.captured(2)).host(QUrl::FullyEncoded), Label::Small);
            (first->count() < shownSources ? first : rest)->addLayout(row({link, site, stretch}));
        }
        QWidget *others = holding(rest);
        auto *more = new Button(Tr::tr("Show all"), Button::Flat);
        connect(more, &Button::clicked, others, [more, others] {
            others->setHidden(!others->isHidden());
            more->setText(others->isHidden() ? Tr::tr("Show all") : Tr::tr("Show less"));
        });
        addToBody(holding(column({first, others, more}, 4, {12, 8, 12, 8})));
        others->hide();
        more->setVisible(rest->count() > 0);
    }
};

void apply(Context ctx, Slots &slots)
{
    slots.fill<slot::ToolViews>(ctx, "web_fetch", {[&slots] { return new PageCard(slots); }});
    slots.fill<slot::ToolViews>(ctx, "web_search", {[&slots] { return new SearchCard(slots); }});
}

GRAFT_PLUGIN("ui-web", apply)

} // namespace
} // namespace graft
