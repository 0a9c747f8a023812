#include "api/grants.h"

#include <QRegularExpression>

namespace graft::api {

Grants Grants::with(const Grants &more) const
{
    Grants both = *this;
    both.network |= more.network;
    both.programs |= more.programs;
    both.sessions |= more.sessions;
    both.models |= more.models;
    both.agents |= more.agents;
    both.approvals |= more.approvals;
    both.workspace = std::max(workspace, more.workspace);
    for (const auto list : {&Grants::readPaths, &Grants::writePaths, &Grants::credentials}) {
        for (const std::string &item : more.*list) {
            if (std::ranges::count(both.*list, item) == 0)
                (both.*list).push_back(item);
        }
    }
    return both;
}

void Grants::check() const
{
    for (const auto *paths : {&readPaths, &writePaths}) {
        for (const std::string &path : *paths) {
            if ((!path.starts_with('/') && !path.starts_with("~/")) || path.contains('\0'))
                throw Error(Tr::tr("the granted path \"%1\" must begin with / or ~/"), path);
        }
    }
    const QRegularExpression variable(QRegularExpression::anchoredPattern("[A-Za-z_][A-Za-z0-9_]*"));
    for (const std::string &name : credentials) {
        if (!variable.match(qs(name)).hasMatch())
            throw Error(Tr::tr("\"%1\" cannot name a credential: use letters, digits and _"), name);
    }
}

} // namespace graft::api
