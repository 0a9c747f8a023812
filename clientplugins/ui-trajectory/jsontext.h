#pragma once

#include <QPlainTextEdit>
#include <QSyntaxHighlighter>

namespace graft::trajectory {

/// Read-only monospace text. JSON is laid out for reading, and keeps its order and spelling.
class JsonText : public QPlainTextEdit
{
public:
    JsonText();

    /// Of a very long text, only the start and the end are shown.
    void present(std::string_view text);

protected:
    void changeEvent(QEvent *event) override;

private:
    QSyntaxHighlighter *m_inks;
};

} // namespace graft::trajectory
