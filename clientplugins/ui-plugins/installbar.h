#pragma once

#include "pluginlist.h"
#include "widgets/button.h"
#include "widgets/layouts.h"
#include "widgets/meter.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QLineEdit>

namespace graft {

/// Starts an install, and shows how it goes.
class InstallBar : public QWidget
{
public:
    InstallBar(const Context &ctx, PluginList &list);

    void install(const QString &source);
    /// A file or folder of this computer, which a far host cannot read.
    void installLocal(const QString &path);

private:
    void choose(QFileDialog::FileMode mode);
    void present();

    PluginList &m_list;
    /// Empty for this computer.
    QString m_machine;
    QLineEdit *m_source = new QLineEdit;
    QCheckBox *m_link = new QCheckBox(Tr::tr("Link a folder instead of copying it"));
    QWidget *m_form = new QWidget;
    Button *m_start = new Button(Tr::tr("Install"), Button::Primary);
    Button *m_cancel = new Button(Tr::tr("Cancel the install"), Button::Flat);
    Meter *m_meter = new Meter;
    Label *m_status = paragraph();
    Label *m_failure = paragraph({}, Label::Failure);
};

} // namespace graft
