#pragma once

#include "consent.h"
#include "store.h"

// The ways to get a token. Each saves what it gets.
namespace graft::oauth {

Task<> signInAsUser(Web web, Account account, Consent::Open open, Stop stop);
Task<> signInAsClient(Web web, Account account, Stop stop);

/// Replaces the token `stale`, without the user, unless someone has already. If the issuer refuses a refresh
/// token, the user is signed out.
Task<> renew(Web web, Account account, std::string stale, Stop stop);

} // namespace graft::oauth
