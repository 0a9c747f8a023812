#include "client/currentsession.h"
#include "client/machines.h"
#include "widgets/banner.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

void apply(Context ctx, Slots &slots, Connection &connection, SessionList &sessions, CurrentSession &current,
           Machines &)
{
    slots.fill<slot::Banner>(ctx, "connection", [ctx, &connection] {
        auto *banner = new Banner;
        const auto refresh = [banner, &connection] { banner->setNews(qs(connection.problem())); };
        listen<ConnectionChange>(ctx, banner, refresh);
        if (const std::string machine = farMachineOf(ctx); !machine.empty()) {
            auto *again = new Button(Tr::tr("Connect"));
            QObject::connect(again, &Button::clicked, again,
                             [ctx, machine] { ctx.get<Machines>().connect(machine); });
            static_cast<QBoxLayout *>(banner->layout())->insertWidget(1, again);
        }
        refresh();
        return banner;
    });
    slots.fill<slot::Banner>(ctx, "unsaved", [&] {
        auto *banner = new Banner;
        const auto refresh = [banner, &sessions, &current] {
            const api::SessionInfo *info = sessions.find(current.id());
            banner->setNews(info ? qs(info->problem.value_or("")) : QString());
        };
        QObject::connect(&sessions, &SessionList::changed, banner, refresh);
        QObject::connect(&current, &CurrentSession::opened, banner, refresh);
        refresh();
        return banner;
    });
}

GRAFT_PLUGIN("ui-connection", apply)

} // namespace
} // namespace graft
