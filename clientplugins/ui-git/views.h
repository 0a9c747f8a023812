#pragma once

#include "checkout.h"

namespace graft::gitui {

/// Asks the tab to show one of its parts, and to put the cursor there.
enum class Part { Files, Message, History };
using ShowPart = Emit<"client/git-part", Part>;

struct GroupWords
{
    QString heading;
    /// The accessible name of its list.
    QString list;
    QString moveOne;
    QString moveAll;
};
GroupWords wordsFor(api::GitGroup group);

QString shortId(const std::string &commit);
QString ageOf(int64_t time);

/// The caller owns these.
QWidget *makeTab(Checkout &checkout);
QWidget *makeFileGroups(Checkout &checkout);
QWidget *makeCommitBox(Checkout &checkout);
QWidget *makeHistory(Checkout &checkout);
/// Hidden outside a repository.
QWidget *makeBranchButton(Checkout &checkout);

void pickBranch(Checkout &checkout);
void askForNewBranch(Checkout &checkout);
void askForTrust(Checkout &checkout);

} // namespace graft::gitui
