#include "dialogs.h"
#include "widgets/dialog.h"
#include "widgets/filterlist.h"
#include "widgets/layouts.h"
#include "widgets/toast.h"

#include <QLineEdit>

namespace graft {
namespace {

void askForCommand(const Context &ctx)
{
    auto *dialog = new Dialog(
        ctx, Tr::tr("Connect with a command"),
        Tr::tr(
            "Give a command that runs a program there and passes its input on. Graft adds “graft host --stdio”."),
        520);
    const auto addField = [dialog](const QString &title, const QString &example) {
        auto *field = new QLineEdit;
        field->setAccessibleName(title);
        field->setPlaceholderText(example);
        dialog->content()->addLayout(column({new Label(title, Label::Strong), field}, 4));
        field->show();
        return field;
    };
    QLineEdit *name = addField(Tr::tr("Name"), "builder");
    QLineEdit *command = addField(Tr::tr("Command"), "docker exec -i builder");
    Label *failure = paragraph({}, Label::Failure);
    dialog->content()->addWidget(failure);
    failure->hide();
    Button *accept = dialog->addAnswer(Tr::tr("Connect"), Button::Primary, {});
    // It stays open if the address is refused, so that what was typed is not lost.
    QObject::disconnect(accept, &Button::clicked, dialog, nullptr);
    QObject::connect(accept, &Button::clicked, dialog, [=] {
        const MachineAddress address{name->text().trimmed().toStdString(),
                                     command->text().trimmed().toStdString()};
        try {
            ctx.get<Machines>().add(address);
            dialog->finish([=] { ctx.emit<PickFolder>(address.name); });
        } catch (const Error &error) {
            showText(failure, error.what());
        }
    });
    accept->setEnabled(false);
    for (const QLineEdit *field : {name, command}) {
        QObject::connect(field, &QLineEdit::returnPressed, accept, &Button::click);
        QObject::connect(field, &QLineEdit::textChanged, accept, [=] {
            accept->setEnabled(!name->text().trimmed().isEmpty() && !command->text().trimmed().isEmpty());
        });
    }
    name->setFocus();
}

ListRow rowForHost(const Context &ctx, const std::string &host, const QString &hint)
{
    return {qs(host), {}, hint, [ctx, host] {
                try {
                    ctx.get<Machines>().add({host});
                    ctx.emit<PickFolder>(host);
                } catch (const Error &error) {
                    showToast(ctx, {.text = error.what(), .isFailure = true});
                }
            }};
}

Task<std::vector<ListRow>> machineRows(Context ctx, std::string query, Stop)
{
    const std::vector<std::string> hosts = co_await offThread(configuredSshHosts);
    const Machines &machines = ctx.get<Machines>();
    std::vector<ListRow> rows;
    for (const MachinePtr &machine : machines.list()) {
        const auto &[name, command] = machine->address;
        const auto pick = [ctx, name] { ctx.emit<PickFolder>(name); };
        if (machine->isFar())
            rows.push_back({qs(name), qs(command),
                            machine->connection.isConnected() ? Tr::tr("Connected") : QString(), pick});
        else if (machines.present().isFar())
            rows.push_back({Tr::tr("This computer"), {}, {}, pick});
    }
    for (const std::string &host : hosts) {
        if (!machines.find(host))
            rows.push_back(rowForHost(ctx, host, Tr::tr("From your SSH configuration")));
    }
    std::erase_if(rows,
                  [&](const ListRow &row) { return !row.title.contains(qs(query), Qt::CaseInsensitive); });
    if (const auto exact = std::ranges::find(rows, qs(query), &ListRow::title); exact != rows.end())
        std::rotate(rows.begin(), exact, exact + 1);
    if (!query.empty() && (rows.empty() || rows.front().title != qs(query)))
        rows.push_back(rowForHost(ctx, query, Tr::tr("Connect with SSH")));
    rows.push_back({Tr::tr("Connect with a command…"), "docker exec -i, kubectl exec -i", {}, [ctx] {
                        askForCommand(ctx);
                    }});
    co_return rows;
}

} // namespace

void chooseMachine(const Context &ctx)
{
    (new FilterList(ctx, Tr::tr("Choose a machine, or type user@host")))
        ->setSource(std::bind_front(machineRows, ctx));
}

} // namespace graft
