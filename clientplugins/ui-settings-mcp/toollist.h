#pragma once

#include "api/mcp.h"
#include "widgets/layouts.h"
#include "widgets/switch.h"

#include <QLineEdit>

namespace graft {

/// A server's tools, each with a switch. Of many, it shows the first that match a filter.
class ToolList : public QWidget
{
public:
    explicit ToolList(std::function<void(const std::string &tool, bool isOn)> flip);

    /// The switches keep the focus unless the tools themselves differ.
    void present(std::vector<api::McpToolStatus> tools);

protected:
    void showEvent(QShowEvent *) override { list(); }

private:
    void list();

    std::function<void(const std::string &, bool)> m_flip;
    std::vector<api::McpToolStatus> m_tools;
    QLineEdit *m_filter = new QLineEdit;
    QBoxLayout *m_rows = column({});
    std::map<std::string, Switch *> m_switches;
};

} // namespace graft
