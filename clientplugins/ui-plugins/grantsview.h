#pragma once

#include "api/packages.h"
#include "client/lifetime.h"

#include <QAbstractButton>
#include <QBoxLayout>

namespace graft {

/// Applies `edit` to the grants as the host has them at that moment.
void changeGrants(const Context &ctx, QObject *view, const std::string &package,
                  std::function<api::Grants(api::Grants)> edit, std::function<void(api::Grants)> done,
                  OnFailure failed);

/// What one plugin may do, to give and to take.
class GrantsView : public QWidget
{
public:
    GrantsView(Context ctx, std::string package, OnFailure failed);

    void present(const api::Grants &grants);

private:
    void change(const std::string &word, bool isGiven);
    QLayout *controlsFor(const api::GrantItem &item);
    void askForValue(const std::string &credential);

    Context m_ctx;
    std::string m_package;
    OnFailure m_failed;
    std::map<std::string, QAbstractButton *> m_switches;
    /// The grants that name a path or a credential.
    QBoxLayout *m_named;
    std::optional<api::Grants> m_shown;
};

} // namespace graft
