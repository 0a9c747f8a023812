#include "installbar.h"

#include "client/machines.h"

#include "client/lifetime.h"

namespace graft {

InstallBar::InstallBar(const Context &ctx, PluginList &list)
    : m_list(list)
    , m_machine(qs(farMachineOf(ctx)))
{
    m_source->setAccessibleName(Tr::tr("Plugin to install"));
    m_source->setPlaceholderText(Tr::tr("Package name, NAME@MARKET, git URL or path; or drop one here"));
    m_link->setToolTip(Tr::tr("For a plugin that you are writing: it reloads when its files change."));
    m_meter->setAccessibleName(Tr::tr("Progress of the install"));
    auto *file = new Button(Tr::tr("From a file…"), Button::Flat);
    auto *folder = new Button(Tr::tr("From a folder…"), Button::Flat);
    Label *noNode = paragraph({}, Label::Body);
    noNode->setInk(Ink::Warning);
    holding(column({row({{m_source, 1}, m_start}), row({file, folder, stretch, m_link}, 4)}, 6), m_form);
    setLayout(column({m_form, row({m_meter, {m_status, 1}, m_cancel}, 10), m_failure, noNode}, 6));
    setFocusProxy(m_source);
    if (!m_machine.isEmpty()) {
        m_source->setPlaceholderText(Tr::tr("Package name, git URL, or a path on %1").arg(m_machine));
        file->hide();
        folder->hide();
    }

    connect(m_source, &QLineEdit::textChanged, this,
            [this] { m_start->setEnabled(!m_source->text().trimmed().isEmpty()); });
    connect(m_source, &QLineEdit::returnPressed, m_start, &Button::click);
    connect(m_start, &Button::clicked, this, [this] { install(m_source->text()); });
    connect(file, &Button::clicked, this, [this] { choose(QFileDialog::ExistingFile); });
    connect(folder, &Button::clicked, this, [this] { choose(QFileDialog::Directory); });
    connect(m_cancel, &Button::clicked, &list, &PluginList::cancelInstall);
    connect(&list, &PluginList::installChanged, this, &InstallBar::present);
    const auto warn = [noNode](const std::string &problem) { showText(noNode, qs(problem)); };
    callFor<api::DescribeNode>(
        ctx, this, {}, [warn](const api::NodeInfo &node) { warn(node.problem); }, warn);
    m_start->setEnabled(false);
    m_source->setAcceptDrops(false);
    present();
}

void InstallBar::install(const QString &source)
{
    if (m_list.isInstalling())
        return;
    m_source->setText(source);
    m_list.install({source.toStdString(), m_link->isChecked()});
}

void InstallBar::installLocal(const QString &path)
{
    if (m_machine.isEmpty())
        return install(path);
    showText(m_failure,
             Tr::tr("That is on this computer. Copy it to %1, and type its path there.").arg(m_machine));
}

void InstallBar::choose(QFileDialog::FileMode mode)
{
    auto *dialog = new QFileDialog(this, Tr::tr("Install a plugin"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    if (mode == QFileDialog::ExistingFile)
        dialog->setNameFilter(Tr::tr("Packages (*.tgz *.tar.gz *.tar *.zip)"));
    connect(dialog, &QFileDialog::fileSelected, this, &InstallBar::install);
    dialog->open();
}

void InstallBar::present()
{
    using enum api::InstallStep;
    const bool isBusy = m_list.isInstalling();
    const api::InstallProgress progress = m_list.progress().value_or(api::InstallProgress());
    const bool hadFocus = m_cancel->hasFocus();
    const bool wasBusy = !m_form->isEnabled();
    m_cancel->setVisible(isBusy);
    if (isBusy && m_form->isAncestorOf(focusWidget()))
        m_cancel->setFocus();
    m_form->setEnabled(!isBusy);
    if (hadFocus && !isBusy)
        m_source->setFocus();
    if (wasBusy && progress.step == Installed)
        m_source->clear();

    m_meter->setVisible(isBusy);
    m_meter->setShare((int(progress.step) + 1.0) / (int(Installed) + 1));
    showText(m_status, m_list.progress() ? api::describe(progress) : QString());
    showText(m_failure, m_list.failure().empty()
                            ? QString()
                            : Tr::tr("The install failed: %1").arg(qs(m_list.failure())));
}

} // namespace graft
