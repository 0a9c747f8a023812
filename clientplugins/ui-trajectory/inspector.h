#pragma once

#include "kernel/context.h"
#include "spans.h"
#include "widgets/button.h"
#include "widgets/label.h"

#include <QTabBar>

namespace graft::trajectory {

class JsonText;

/// Everything about one span, fetched from the host a tab at a time. `ctx` has injected the Connection.
class Inspector : public QWidget
{
    Q_OBJECT

public:
    explicit Inspector(Context ctx);

    /// May be called after each change: it fetches again only for another span, or one that has ended since.
    void present(const std::string &sessionId, const Span &span);

Q_SIGNALS:
    void closed();

private:
    enum Part { Request, Payload, Result, Schema, Timing, Raw };

    void fetch();
    Task<std::string> textOf(Part part, std::string sessionId, Span span, Stop stop) const;
    void showFetched(std::string text);

    Context m_ctx;
    std::string m_sessionId;
    Span m_span;
    std::string m_exact;
    std::unique_ptr<QObject> m_request;
    QTabBar *m_tabs;
    JsonText *m_text;
    Label *m_note = new Label({}, Label::Small);
    Button *m_copy = new Button(Tr::tr("Copy"), Button::Flat);
    Button *m_reveal = new Button(Tr::tr("Show in chat"), Button::Flat);
};

} // namespace graft::trajectory
