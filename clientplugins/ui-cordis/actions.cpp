#include "actions.h"

#include "api/packages.h"
#include "client/lifetime.h"
#include "client/printable.h"
#include "widgets/dialog.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/sourceview.h"
#include "widgets/toast.h"

#include <QClipboard>

namespace graft {
namespace {

QString grantsText(const api::Grants &grants)
{
    QStringList lines;
    for (const api::GrantItem &item : api::itemsOf(grants))
        lines << revealed(item.text);
    return lines.empty() ? Tr::tr("It asks for no grants, and runs in a sandbox with a private home.")
                         : Tr::tr("Running it gives it these grants: %1").arg(lines.join("; "));
}

void showReview(const Context &ctx, const api::DynamicRef &ref, const api::DynamicDefinition &definition)
{
    const api::DynamicVersion &version = definition.version;
    auto *dialog = new Dialog(ctx, printable(qs(fill("%1 (%2)", version.name, api::packageOf(ref)))),
                              printable(qs(version.purpose)), 860);
    auto *code = new SourceView;
    code->setSource(qs(ref.pluginId + ".js"), revealed(qs(api::listingOf(definition.code))), 1);
    code->setMaximumLines(24);
    auto *frame = new Card;
    frame->body()->addWidget(code);
    dialog->content()->addWidget(frame);
    dialog->content()->addWidget(paragraph(grantsText(version.grants), Label::Body));
    dialog->addAnswer(Tr::tr("Run it"), Button::Primary, [ctx, ref] {
        callFor<api::RunDynamic>(ctx, &mainWindow(), ref, {},
                                 toastFailure(ctx, Tr::tr("The plugin did not load: %1")));
    });
}

} // namespace

void reviewDynamic(const Context &ctx, const api::DynamicRef &ref)
{
    callFor<api::ReadDynamic>(ctx, &mainWindow(), ref, std::bind_front(showReview, ctx, ref),
                              toastFailure(ctx, Tr::tr("The plugin cannot be read: %1")));
}

void saveDynamic(const Context &ctx, const api::DynamicRef &ref)
{
    const auto announce = [ctx](const std::string &folder) {
        showToast(ctx,
                  {Tr::tr("Saved as a package that any profile can install: %1").arg(qs(folder)),
                   Tr::tr("Copy the path"), [folder] { QGuiApplication::clipboard()->setText(qs(folder)); }});
    };
    callFor<api::SaveDynamic>(ctx, &mainWindow(), ref, announce,
                              toastFailure(ctx, Tr::tr("The plugin was not saved: %1")));
}

void stopDynamic(const Context &ctx, const std::string &pluginId)
{
    callFor<api::StopDynamic>(ctx, &mainWindow(), {pluginId}, {},
                              toastFailure(ctx, Tr::tr("The plugin was not stopped: %1")));
}

void removeDynamic(const Context &ctx, const api::DynamicPlugin &plugin)
{
    const DialogWords words{Tr::tr("Delete %1?").arg(qs(plugin.pluginId)),
                            Tr::tr("Its %n version(s) go for good. Packages that you saved from it stay.",
                                   nullptr, int(plugin.versions.size())),
                            Tr::tr("Delete"), true};
    askToConfirm(ctx, words, [ctx, pluginId = plugin.pluginId] {
        callFor<api::RemoveDynamic>(ctx, &mainWindow(), {pluginId}, {},
                                    toastFailure(ctx, Tr::tr("The plugin was not deleted: %1")));
    });
}

} // namespace graft
