#pragma once

#include "api/bridge.h"
#include "api/scripts.h"

namespace graft::api {

/// Something that a package's patch does besides inserting the package's own scripts.
struct PatchEffect
{
    /// Skipped goes with another effect, whose row does not exist at present.
    enum class Kind { NativeModule, Disables, Changes, Inserts, Skipped };

    bool operator==(const PatchEffect &) const = default;

    Kind kind = Kind::Changes;
    std::string row;
    /// The other fields of the patch or of the inserted row, as JSON.
    std::string fields;
};

/// What a package brings, found before it is installed.
struct PackageReview
{
    std::string name;
    std::string version;
    std::string description;
    /// Where an update comes from.
    std::string source;
    /// Set if it was written for another agent.
    std::optional<ForeignContents> foreign;
    /// Its log is only the end of a build that failed after it had made the entry file.
    TrialReport trial;
    /// All that it will have.
    Grants grants;
    std::vector<PatchEffect> effects;
    bool hasScripts = false;
    bool hasBrowserHalf = false;
    bool isLinked = false;
    /// Whether install or build scripts ran, in the sandbox.
    bool wasBuilt = false;
};

/// Whether an update has anything that the user has not yet accepted, grants aside.
bool bringsMore(const PackageReview &update, const PackageReview &accepted);

struct ReviewSection
{
    QString title;
    std::vector<std::string> lines;
    bool isWarning = false;
};

/// In the user's words. Of a review: its warnings, its contributions, its grants and then its notes.
std::vector<ReviewSection> describe(const PackageReview &review);
std::vector<ReviewSection> describe(const std::vector<Contribution> &contributions);
std::vector<ReviewSection> warningsIn(const PackageReview &review);
QString describe(const Refusal &refusal);
QString describe(PackagePart::Kind kind);
std::vector<ReviewSection> describe(const std::vector<LeftOut> &leftOut);

/// One grant, as `graft plugin allow` takes it, and in the user's words.
struct GrantItem
{
    std::string word;
    QString text;
};
std::vector<GrantItem> itemsOf(const Grants &grants);

/// These take the word of a GrantItem, and throw if it is not one.
Grants withGrant(Grants grants, const std::string &word);
Grants withoutGrant(Grants grants, const std::string &word);

struct PackageInfo
{
    /// As the user accepted it. Of a package that was put in the profile by hand, only the name is known.
    PackageReview review;
    bool isEnabled = true;
    /// The version that a roll back returns to.
    std::optional<std::string> previousVersion;
    /// Why its patch cannot be read; empty if it can.
    std::string problem;
    /// The rows of the parts that are switched off.
    std::vector<std::string> disabledParts;
    /// By row, why a part has failed. Only WatchPackages fills it in.
    std::map<std::string, std::string> failedParts;
};

struct PackageList
{
    std::vector<PackageInfo> packages;
    /// Why the profile's package.json cannot be read; empty if it can.
    std::string problem;
};
using WatchPackages = Stream<"packages/watch", Nothing, PackageList>;

struct InstallRequest
{
    /// For an update, the package's name.
    std::string source;
    bool isLinked = false;
    bool isUpdate = false;
};

enum class InstallStep { Fetching, Dependencies, Building, Trying, Asking, Installed, Unchanged };

struct InstallProgress
{
    InstallStep step = InstallStep::Fetching;
    /// From Asking on.
    std::optional<PackageReview> review;
    /// With Asking, for AcceptInstall.
    std::string ticket;
    /// With Asking: the version of the package of this name that is installed now.
    std::optional<std::string> replaces;
    /// The source of that package, if it is another.
    std::string replacedSource;
};

QString describe(const InstallProgress &progress);
/// The sections of its review, after a warning if it takes the place of another source's package.
std::vector<ReviewSection> describeQuestion(const InstallProgress &progress);

/// Ends after Installed or Unchanged. Stopping it before then changes nothing, and is how to say no.
using InstallPackage = Stream<"packages/install", InstallRequest, InstallProgress>;

struct InstallTicket
{
    std::string ticket;
};
using AcceptInstall = Method<"packages/accept", InstallTicket>;

struct PackageRef
{
    std::string name;
};
using RemovePackage = Method<"packages/remove", PackageRef>;
using RollBackPackage = Method<"packages/rollBack", PackageRef>;

struct PackageSwitch
{
    /// Or the row of one of its parts.
    std::string name;
    bool isEnabled = true;
};
using EnablePackage = Method<"packages/enable", PackageSwitch>;

} // namespace graft::api
