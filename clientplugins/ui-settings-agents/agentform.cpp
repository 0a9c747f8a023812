#include "panes.h"
#include "widgets/editorframe.h"
#include "widgets/paint.h"
#include "widgets/schemaform.h"

#include <QLineEdit>
#include <QRegularExpression>

namespace graft {
namespace {

Json schemaOf(const api::AcpAgentForm &form)
{
    const auto line = [](const std::string &saved, const char *example) {
        Json field = schema::text(saved);
        field.update({{"minLength", 1}, {"examples", Json::array({example})}});
        return field;
    };
    const auto having = [](Json field, Json saved) {
        field["default"] = std::move(saved);
        return field;
    };
    Json whole = schema::object(
        "", "",
        {{"name", Tr::tr("Name"), "", line(form.name, "Codex")},
         {"command", Tr::tr("Command"), Tr::tr("A program that speaks ACP, without its arguments."),
          line(form.command, "codex-acp")},
         {"args", Tr::tr("Arguments"), "", having(schema::list(schema::text()), form.args)},
         {"env", Tr::tr("Variables"), "", having(schema::map(schema::text()), form.env)},
         {"secrets", Tr::tr("Secrets"),
          Tr::tr("Variables such as keys. They are kept with Graft's own keys, and not shown again."),
          having(schema::map(schema::text()), form.secrets)},
         {"profileDir", Tr::tr("Profile folder"),
          Tr::tr("The agent's home, for its sign-in and sessions. Leave it empty for a folder of its own."),
          schema::text(form.profileDir)},
         {"confined", Tr::tr("Keep it in the sandbox"),
          Tr::tr("If this is off, it has your full rights, whatever a session's permissions are."),
          schema::flag(form.confined)}});
    whole["required"] = {"name", "command"};
    return whole;
}

} // namespace

QWidget *makeAgentForm(const Context &ctx, const std::string &id, const api::AcpAgentForm &form,
                       const PaneExits &exits)
{
    auto *fields = new SchemaForm(schemaOf(form));
    fields->setFocusProxy(fields->findChild<QLineEdit *>());
    const auto read = [fields, id] {
        return fields->submit().transform([&](const Json &values) {
            return api::SaveAcpAgentParams{id, fromJson<api::AcpAgentForm>(values)};
        });
    };
    return editorAround<api::SaveAcpAgent>(
        ctx,
        sectionHeading(id.empty() ? Tr::tr("Add an agent") : Tr::tr("Edit %1").arg(printable(qs(form.name))),
                       Tr::tr("Saving starts it once, to ask what it offers.")),
        fields, read, exits.close, exits.check);
}

QString commandText(const std::string &command, const std::vector<std::string> &args)
{
    static const QRegularExpression plain(R"(\A[\w@%+=:,./-]+\z)");
    QStringList words{qs(command)};
    std::ranges::transform(args, std::back_inserter(words), qs);
    for (QString &word : words) {
        if (!plain.match(word).hasMatch())
            word = '\'' + word.replace('\'', R"('\'')") + '\'';
    }
    return printable(words.join(' '));
}

} // namespace graft
