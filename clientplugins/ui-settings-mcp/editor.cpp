#include "editor.h"

#include "widgets/card.h"
#include "widgets/editorframe.h"
#include "widgets/growingedit.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/schemaform.h"

#include <QLineEdit>

namespace graft {
namespace {

constexpr int jsonLines = 16;

Json schemaOf(const api::McpServerForm &form)
{
    const auto line = [](const std::string &saved, const char *example) {
        Json field = schema::text(saved);
        field.update({{"minLength", 1}, {"examples", Json::array({example})}});
        return field;
    };
    const auto pairs = [](const std::map<std::string, std::string> &saved) {
        Json field = schema::map(schema::text());
        field["default"] = toJson(saved);
        return field;
    };
    Json whole = schema::object(
        "", "",
        {{"name", Tr::tr("Name"), "", line(form.name, "files")},
         {"target", Tr::tr("Command or address"),
          Tr::tr(
              "A program with its arguments, which runs outside the sandbox, or an http or https address."),
          line(form.target, "npx -y @modelcontextprotocol/server-filesystem ${HOME}/notes")},
         {"env", Tr::tr("Variables"), Tr::tr("For a program. Saved values are not shown again."),
          pairs(form.env)},
         {"headers", Tr::tr("Headers"),
          Tr::tr("For an address. ${NAME} stands for a variable of Graft's environment."),
          pairs(form.headers)}});
    whole["required"] = {"name", "target"};
    return whole;
}

} // namespace

QWidget *makeServerForm(const Context &ctx, const api::McpServerForm &form, std::function<void()> close)
{
    auto *fields = new SchemaForm(schemaOf(form));
    fields->setFocusProxy(fields->findChild<QLineEdit *>());
    const auto read = [fields, name = form.name] {
        return fields->submit().transform([&](const Json &values) {
            return api::SaveMcpServerParams{name, fromJson<api::McpServerForm>(values)};
        });
    };
    return editorAround<api::SaveMcpServer>(
        ctx,
        sectionHeading(form.name.empty() ? Tr::tr("Add a server") : Tr::tr("Edit %1").arg(qs(form.name))),
        fields, read, std::move(close));
}

QWidget *makeJsonEditor(const Context &ctx, std::function<void()> close)
{
    auto *text = new GrowingEdit(themeFont(Face::Mono), jsonLines);
    text->setAccessibleName(Tr::tr("Servers as JSON"));
    text->setPlaceholderText(R"({"mcpServers": {"NAME": {"command": "…"}}})");
    text->setTabChangesFocus(true);
    text->setMinimumHeight(jsonLines / 2 * text->fontMetrics().height());
    auto *frame = new Card;
    frame->body()->addLayout(column({text}, 0, {10, 8, 10, 8}));
    frame->setFocusProxy(text);
    return editorAround<api::AddMcpServersFromJson>(
        ctx,
        sectionHeading(
            Tr::tr("Paste JSON"),
            Tr::tr(
                "As a server's instructions give it for Claude, Cursor or VS Code. Its programs run outside the sandbox.")),
        frame, [text] { return text->toPlainText().toStdString(); }, std::move(close));
}

} // namespace graft
