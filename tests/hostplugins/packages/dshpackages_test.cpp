#include "registry/packages.h"

using namespace graft;
using namespace graft::test;

namespace {

// All that it printed.
std::string add(const Scratch &user, const std::string &source)
{
    const Outcome outcome = user.graft({"plugin", "add", source, "--yes"});
    return outcome.err + outcome.out;
}

std::string greeting(Scratch &user)
{
    user.model.add({callTool("greet", Json::object())});
    const Outcome outcome = user.run({});
    return outcome.err.contains("graft:") ? outcome.err : user.results().back();
}

} // namespace

class DshPackagesTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void thePeersThatTheHostCodeImportsComeWithIt()
    {
        Scratch user;
        const NpmRegistry registry(user);
        registry.publish({.name = "inner", .preamble = "export const word = 'Peer'"});
        registry.publish(
            {.name = "@deepseek-ai/dsh-extra",
             .manifest = {{"version", "0.1.0-rc.8"}, {"peerDependencies", {{"inner", "1"}}}},
             .preamble = "export { word } from 'inner'\nexport { Context } from '@deepseek-ai/cordis'"});
        registry.publish({.name = "browser-kit"});
        const Path folder =
            Package{.manifest = {{"exports", {{"./client", "./client.js"}}},
                                 {"peerDependencies", {{"browser-kit", "1"}, {"absent", "1"}}}},
                    .answer = "word + Context.is(ctx)",
                    .preamble = "import { word, Context } from './lib/words.js'"}
                .writeFor(user);
        user.write(folder / "lib/words.js",
                   "export * from \"@deepseek-ai/dsh-extra\"\nconst later = () => import('absent')");
        user.write(folder / "client.js", "import 'browser-kit'");
        VERIFY_CONTAINS(add(user, folder), "is installed");
        QCOMPARE(greeting(user), "Peertrue");
        QVERIFY(!user.exists(user.graftHome
                             / "profiles/default/node_modules/dsh-greet/node_modules/browser-kit"));
    }

    void aBuildThatCallsOnPnpmRunsUnlessItNeedsItsWorkspace()
    {
        Scratch user;
        Package package{.manifest = {{"exports", "./lib/index.js"},
                                     {"scripts",
                                      {{"bundle", "pnpm run folder && pnpm words Built"},
                                       {"folder", "mkdir lib"},
                                       {"words", "sh -c 'sed s/Good/$0/ index.js > lib/index.js'"}}}}};
        VERIFY_CONTAINS(add(user, package.writeFor(user)), "is installed");
        QCOMPARE(greeting(user), "Built day");
        package.manifest["scripts"]["bundle"] = "pnpm folder && pnpm words Half && echo no browser && false";
        const std::string review = add(user, package.writeFor(user));
        QVERIFY2(review.contains("failed partway") && review.contains("no browser"), review.c_str());
        QCOMPARE(greeting(user), "Half day");
        const Package thin{.manifest = {{"bin", "main.js"}, {"scripts", {{"build", "touch main.js"}}}}};
        VERIFY_CONTAINS(add(user, thin.writeFor(user)), "scripts ran in the sandbox");
        package.manifest["devDependencies"]["typescript"] = "catalog:";
        VERIFY_CONTAINS(add(user, package.writeFor(user)), "only inside its pnpm workspace");
    }

    void aPackageIsTakenFromAFolderOfARepository()
    {
        Scratch user;
        Package().writeFor(user);
        shell(
            user,
            "git init -q; git add .; git -c user.name=A -c user.email=a@example.invalid commit -qm 1; git tag v1");
        const std::string url = fill("git+file://%1#", user.work);
        VERIFY_CONTAINS(add(user, url + "path:/packages/dsh-greet"), "is installed");
        VERIFY_CONTAINS(add(user, url + "v1&path:packages/dsh-greet/"), "is installed");
        QCOMPARE(greeting(user), "Good day");
        VERIFY_CONTAINS(add(user, url + "path:/absent"), "absent");
    }

    void theReviewNamesWhatGraftLacksAndLaterStartsAreQuiet()
    {
        Scratch user;
        const std::string review = add(
            user, Package{.patch = "- {id: attachment-local, config: {maxImageBytes: 1}}\n"
                                   "- insert: [{id: tool-ask-user, name: '@deepseek-ai/dsh-tool-ask-user'}]"}
                      .writeFor(user));
        VERIFY_CONTAINS(review, "Graft has no row attachment-local");
        VERIFY_CONTAINS(review, "is installed");
        QCOMPARE(greeting(user), "Good day");
    }
};

QTEST_GUILESS_MAIN(DshPackagesTest)
#include "dshpackages_test.moc"
