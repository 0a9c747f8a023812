#include "hostplugins/terminals/emulator/screen.h"
#include "support/seeds.h"
#include "support/wait.h"
#include "targets.h"

#include <QDir>
#include <QTest>
#include <random>

using namespace graft;

namespace {

std::vector<std::string> inputsFor(const std::string &target)
{
    std::vector<std::string> inputs;
    for (const QFileInfo &entry : QDir(SEEDS "/" + qs(target)).entryInfoList(QDir::Files)) {
        if (QFile file(entry.filePath()); file.open(QIODevice::ReadOnly))
            inputs.push_back(file.readAll().toStdString());
    }
    return inputs;
}

std::string mutationOf(const std::vector<std::string> &inputs, int seed)
{
    std::mt19937 random(seed);
    std::string text = inputs[random() % inputs.size()];
    for (size_t edits = 1 + random() % 4; edits > 0; --edits) {
        const std::string &other = inputs[random() % inputs.size()];
        const size_t from = random() % other.size();
        const size_t length = random() % 20;
        const size_t place = random() % (text.size() + 1);
        const size_t removed = random() % 4;
        text.replace(place, removed, random() % 4 ? other.substr(from, length) : std::string{char(random())});
    }
    return text;
}

} // namespace

class ParsersTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aTerminalRepeatsACharacterOfAnyWidth()
    {
        Screen screen(5, 20, [](std::string_view) {});
        screen.print("\x1b[ba\x1b[10b中\x1b[2bé\x1b[b");
        QCOMPARE(screen.text({0, 0}, {0, 20}), "aaaaaaaaaaa中中中éé");
    }

    void aParserKeepsItsPromisesForItsSeedsAndTheirMutations_data()
    {
        QTest::addColumn<std::string>("name");
        for (const auto &[name, target] : fuzz::targets())
            QTest::newRow(name.c_str()) << name;
    }
    void aParserKeepsItsPromisesForItsSeedsAndTheirMutations()
    {
        QFETCH(std::string, name);
        const test::Warnings expected;
        const std::vector<std::string> kept = inputsFor(name);
        QVERIFY(!kept.empty());
        std::vector<std::string> inputs = kept;
        for (const int seed : test::seeds(100, 20'000))
            inputs.push_back(mutationOf(kept, seed));
        for (const std::string &input : inputs) {
            try {
                fuzz::targets().at(name)(input);
            } catch (const std::exception &fault) {
                QFAIL(fill("%1, for %2", fault.what(),
                           QByteArray::fromStdString(input).toPercentEncoding(" ").data())
                          .c_str());
            }
        }
        std::printf("%s: %zu inputs\n", name.c_str(), inputs.size());
    }
};

QTEST_GUILESS_MAIN(ParsersTest)
#include "parsers_faults_test.moc"
