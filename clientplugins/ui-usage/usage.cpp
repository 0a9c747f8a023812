#include "api/acpagents.h"
#include "api/acpusage.h"
#include "client/currentsession.h"
#include "client/modellist.h"
#include "client/wording.h"
#include "widgets/layouts.h"
#include "widgets/meter.h"
#include "widgets/overlay.h"
#include "widgets/windowslots.h"

#include <QLocale>

namespace graft {
namespace {

constexpr double nearlyFull = 0.85;

QString countText(int64_t value)
{
    return QLocale().toString(qlonglong(value));
}

int64_t sentIn(const api::TokenUsage &usage)
{
    return usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
}

int cachedPercentOf(const api::TokenUsage &usage)
{
    return int(100 * double(usage.cacheReadTokens) / double(std::max<int64_t>(1, sentIn(usage))));
}

void fillMeter(Meter *meter, double share)
{
    meter->setShare(share, share < nearlyFull ? Ink::Accent : Ink::Warning);
}

QLayout *figureLine(const QString &name, const QString &value)
{
    return row({{new Label(name, Label::Muted), 1}, new Label(value)});
}

class Breakdown : public Overlay
{
public:
    Breakdown(const Context &ctx, CurrentSession &current)
        : Overlay(ctx, Tr::tr("Context and cost"), 440)
    {
        const api::TokenUsage &total = current.conversation().status().totalUsage;
        QBoxLayout *totals = column(
            {figureLine(Tr::tr("Tokens sent"), countText(sentIn(total))),
             figureLine(Tr::tr("Read from the cache"),
                        Tr::tr("%1 (%2%)").arg(countText(total.cacheReadTokens)).arg(cachedPercentOf(total))),
             figureLine(Tr::tr("Tokens received"), countText(total.outputTokens)),
             figureLine(Tr::tr("Cost"), total.cost ? costText(*total.cost) : Tr::tr("No price is known"))},
            4);
        auto *close = new Button(Tr::tr("Close"));
        auto *compact = new Button(Tr::tr("Compact now"), Button::Primary);
        compact->setToolTip(Tr::tr("Replace the older part of the conversation with a summary"));
        m_meter->setAccessibleName(Tr::tr("Context used"));
        body()->addLayout(column({new Label(Tr::tr("Context"), Label::Title), m_summary, m_meter, m_parts, 4,
                                  new Label(Tr::tr("This session"), Label::Title), totals, 4,
                                  row({stretch, close, compact})},
                                 8, {20, 18, 20, 18}));
        close->setAutoDefault(true);
        compact->setAutoDefault(true);
        close->setFocus();
        connect(close, &Button::clicked, this, &Overlay::dismiss);
        connect(compact, &Button::clicked, this,
                [this, &current] { finish([&current] { current.send(api::userMessage("/compact")); }); });
        callFor<api::MeasureContext>(ctx, this, {current.id()}, std::bind_front(&Breakdown::present, this),
                                     [this](const std::string &failure) {
                                         m_summary->setInk(Ink::Error);
                                         showText(m_summary, sentenceOf(failure));
                                     });
    }

private:
    void present(const api::ContextUse &use)
    {
        showText(m_summary, Tr::tr("The next request takes about %1 of %2 tokens.")
                                .arg(countText(use.total), countText(use.window)));
        fillMeter(m_meter, double(use.total) / double(std::max<int64_t>(1, use.window)));
        for (const auto &[name, tokens] : {std::pair(Tr::tr("System prompt"), use.parts.prompt),
                                           {Tr::tr("Tool definitions"), use.parts.tools},
                                           {Tr::tr("Your messages and summaries"), use.parts.user},
                                           {Tr::tr("The model's replies"), use.parts.assistant},
                                           {Tr::tr("Tool results"), use.parts.toolResults},
                                           {Tr::tr("Images"), use.parts.images}}) {
            if (tokens > 0)
                m_parts->addLayout(figureLine(name, countText(tokens)));
        }
    }

    Label *m_summary = paragraph(Tr::tr("Measuring…"));
    Meter *m_meter = new Meter;
    QBoxLayout *m_parts = column({}, 4);
};

class Usage : public Button
{
public:
    Usage(const CurrentSession &current, const ModelList &models, const slot::Action &open)
        : Button({}, Flat)
        , m_current(current)
        , m_models(models)
    {
        m_meter->setFixedWidth(24);
        setLayout(row({m_meter, m_text}, 6, {7, 6, 7, 6}));
        setAccessibleName(open.text);
        connect(this, &Button::clicked, this, open.run);
        connect(&current, &CurrentSession::changed, this, &Usage::refresh);
        connect(&models, &ModelList::changed, this, &Usage::refresh);
    }

    QSize sizeHint() const override { return layout()->sizeHint(); }
    QSize minimumSizeHint() const override { return sizeHint(); }

    void refresh()
    {
        const Conversation::Status &status = m_current.conversation().status();
        const api::TokenUsage &total = status.totalUsage;
        const auto chosen = m_models.orDefault(m_current.setting<api::ModelSelection>());
        const api::ModelInfo *info = chosen ? m_models.model(*chosen) : nullptr;
        std::optional<int64_t> used = status.contextTokens;
        int64_t window = info ? info->contextWindow : 0;
        // Only an external agent itself knows its context.
        if (chosen && api::acpInstanceOf(*chosen)) {
            const auto told = m_current.setting<api::AcpUsage>();
            const api::AcpUsage own = told && told->provider == chosen->provider ? *told : api::AcpUsage();
            used = own.used;
            window = own.size.value_or(0);
        }
        const bool hasShare = used && window > 0;
        const double share = hasShare ? double(*used) / double(window) : 0;

        QStringList parts;
        if (used)
            parts << (hasShare ? Tr::tr("%1%").arg(qCeil(100 * share))
                               : Tr::tr("%1 tokens").arg(countText(*used)));
        if (sentIn(total) > 0)
            parts << Tr::tr("%1% cached").arg(cachedPercentOf(total));
        if (total.cost)
            parts << costText(*total.cost);
        m_text->setText(parts.join(" · "));
        m_meter->setVisible(hasShare);
        fillMeter(m_meter, share);
        setAccessibleDescription(m_text->text());
        setToolTip(used ? Tr::tr("The context holds %1 tokens. Click for the details.").arg(countText(*used))
                        : QString());
        setHidden(m_current.isBlank() || parts.isEmpty());
    }

private:
    const CurrentSession &m_current;
    const ModelList &m_models;
    Meter *m_meter = new Meter;
    Label *m_text = new Label({}, Label::Small);
};

void apply(Context ctx, Slots &slots, CurrentSession &current, ModelList &models, Connection &)
{
    const slot::Action open{Tr::tr("Context and cost"),
                            {},
                            [ctx, &current] { new Breakdown(ctx, current); },
                            [&current] { return !current.isBlank(); }};
    slots.fill<slot::Actions>(ctx, "usage", open);
    slots.fill<slot::InputRight>(
        ctx, "usage",
        [&, open] {
            auto *usage = new Usage(current, models, open);
            QWidget *holder = holding(row({usage}));
            usage->refresh();
            return holder;
        },
        10);
}

GRAFT_PLUGIN("ui-usage", apply)

} // namespace
} // namespace graft
