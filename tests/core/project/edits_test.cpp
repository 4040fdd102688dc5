#include "core/base/random.h"
#include "core/project/project.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <cmath>

using namespace pupil;
using namespace pupil::test;

namespace {

using Way = History::Way;

/// Forty images, with a random choice of all that can tie one image's place in a dataset to the others.
Scan tangledScan(Random& random) {
    const auto oneOf = [&](const QStringList& all) {
        return all[random.below(static_cast<int>(all.size()))];
    };
    const QStringList splits =
        random.chance(0.3) ? QStringList{"train/", "train/", "valid/", "test/"} : QStringList{""};
    const QStringList classes =
        oneOf({"cat dog Cat", "1 1.0 2,5 7", "n01 n02 n03", "subject1 subject2", "a b a+b"}).split(u' ');
    const QString name = oneOf({"%1", "patient%2_%1", "P%2/%1", "img%2_aug%1", "A%2_%1", "walk%2_frame%1"});
    QStringList paths;
    for (int i = 0; i < 40; ++i) {
        paths << oneOf(splits) + oneOf(classes) + u'/' +
                     QString(name).replace("%1", toText(i)).replace("%2", toText(random.below(8))) + ".png";
    }
    Scan scan = scanOf(paths);
    const double copies = random.between(-0.5, 1);
    const double deep = random.between(-1, 1);
    const bool hasPatients = random.chance(0.2);
    for (ScannedImage& image : scan.images) {
        image.copyGroup = random.chance(copies) ? 1 + random.below(2) : 0;
        image.missing = random.chance(0.05);
        image.isMask = random.chance(0.05);
        if (random.chance(deep)) {
            const double peak =
                300 * std::pow(200, std::pow(random.unit(), 8)); // so that one image sets the range
            image.depth = {.bits = 16, .full = 65535, .spans = {{.high = peak, .peak = peak}}};
        }
        image.depth.stack.patient = hasPatients ? toText(random.below(6)) : QString();
    }
    return scan;
}

DatasetRules randomRules(Random& random) {
    return {.labels = random.chance(0.3) ? std::optional(LabelRule{.delimiter = "+"}) : std::nullopt,
            .seed = static_cast<quint32>(random.below(2)),
            .groupPattern = random.chance(0.2)   ? R"([a-z](\d)_)"
                            : random.chance(0.2) ? R"(\d)"
                                                 : "",
            .multiLabel = random.chance(0.2),
            .isNumeric = random.chance(0.2),
            .autoGroups = random.chance(0.8),
            .setsMasksAside = random.chance(0.8),
            .mergesSpellings = random.chance(0.8)};
}

class EditsTest : public QObject {
    Q_OBJECT
    Job m_job;
    std::unique_ptr<Project> m_project;

    void apply(const Edit& edit) { m_project->apply(edit, m_job); }
    [[nodiscard]] QString state() const { return describe(m_project->dataset()).join(u' '); }
    [[nodiscard]] ClassStyle styleOf(const QString& name) const {
        return m_project->dataset().classes.value(m_project->dataset().classNames().indexOf(name)).style;
    }
    void adopt(const QStringList& paths) { m_project->adopt(scanOf(paths), m_job); }

    Edit randomEdit(Random& random) const {
        Ids ids;
        for (int i = random.below(6); i >= 0; --i) {
            ids << random.below(40);
        }
        const QStringList names = m_project->dataset().classNames() << "new";
        const QString& a = names[random.below(static_cast<int>(names.size()))];
        const QString& b = names[random.below(static_cast<int>(names.size()))];
        const QString fresh = toText(random.next());
        const QList all{edits::label(ids, a),
                        edits::toggleLabel(ids, a),
                        edits::clearLabels(ids),
                        edits::returnToRule(ids),
                        edits::exclude(ids),
                        edits::include(ids),
                        edits::moveTo(ids, static_cast<Split>(random.below(3))),
                        edits::markNoneOfThem(ids),
                        edits::dismiss(ids, 2),
                        edits::createClass(fresh),
                        edits::renameClass(a, fresh),
                        edits::mergeClass(a, b),
                        edits::deleteClass(a),
                        edits::recolourClass(a, 5),
                        edits::acceptSuggestions({{ids[0], {b}}})};
        return all[random.below(static_cast<int>(all.size()))];
    }

private Q_SLOTS:
    void init() {
        m_project = std::make_unique<Project>("/data/set", Project::Access::Look, m_job);
        adopt({"cat/x1", "cat/y2", "dog/x3", "4"});
    }

    void handLabelsOutliveRulesRescansAndLabelFiles() {
        apply(edits::label({0}, "dog"));
        apply(edits::clearLabels({1}));
        m_project->setRules({.labels = LabelRule{.kind = LabelRule::Kind::NameRegex, .pattern = "^([a-z])"}},
                            m_job);
        adopt({"z5", "4", "dog/x3", "cat/y2", "cat/x1"});
        QCOMPARE(state(), "cat/x1:dog cat/y2: dog/x3:x 4: z5:z");
        apply(edits::importLabels({.entries = {{0, {.labels = {"t"}}}, {2, {.labels = {"t"}}}}}));
        const auto& items = m_project->dataset().items;
        QCOMPARE(QList({items[0].origin, items[2].origin, items[4].origin}),
                 QList({Origin::Hand, Origin::LabelFile, Origin::Rule}));
        apply(edits::returnToRule({0, 1}));
        QCOMPARE(state(), "cat/x1:x cat/y2:y dog/x3:t 4: z5:z");
    }

    void aLabelFileOfOtherClassesTakesOverFromTheRule() {
        const LabelEntry entry{.labels = {"t"}};
        apply(edits::importLabels({.entries = {{0, entry}, {2, entry}, {3, entry}}}));
        QCOMPARE(state(), "cat/x1:t cat/y2: dog/x3:t 4:t");
    }

    void aLabelFileThatSpellsTheRulesClassesOtherwiseLeavesThem() {
        apply(edits::importLabels(
            {.entries = {{0, {.labels = {"Cat"}}}, {2, {.labels = {"Dog"}}}, {3, {.labels = {"Dog"}}}}}));
        QCOMPARE(state(), "cat/x1:cat cat/y2:cat dog/x3:dog 4:dog");
    }

    void renamingMergingAndDeletingAlsoReachLaterImages() {
        apply(edits::label({3}, "cat"));
        const ClassStyle style = styleOf("cat");
        apply(edits::renameClass("cat", " big  cat "));
        QCOMPARE(styleOf("big cat"), style);
        VERIFY_REFUSED(apply(edits::renameClass("dog", "big cat")), InUse, "\"big cat\"", "merge");
        apply(edits::renameClass("dog", "cat"));
        adopt({"cat/x1", "dog/x3", "4", "cat/y2", "cat/5"});
        QCOMPARE(state(), "cat/x1:big cat cat/y2:big cat dog/x3:cat 4:big cat cat/5:big cat");
        apply(edits::mergeClass("cat", "big cat"));
        QCOMPARE(m_project->dataset().classNames(), QStringList{"big cat"});
        apply(edits::deleteClass("big cat"));
        QCOMPARE(state(), "cat/x1: cat/y2: dog/x3: 4: cat/5:");
        QCOMPARE(m_project->dataset().classNames(), QStringList());
    }

    void aNewClassTakesNobodysKeyOrColour() {
        const ClassStyle dog = styleOf("dog");
        apply(edits::createClass("ant"));
        QCOMPARE(styleOf("dog"), dog);
        QCOMPARE(styleOf("ant").key, "3");
        QVERIFY(styleOf("ant").colour != dog.colour && styleOf("ant").colour != styleOf("cat").colour);
        apply(edits::rekeyClass("ant", "2"));
        QCOMPARE(styleOf("dog").key, "3");
        VERIFY_REFUSED(apply(edits::createClass("ant")), InUse, "\"ant\"");
        VERIFY_REFUSED(apply(edits::createClass(" ")), Invalid, "name");
        VERIFY_REFUSED(apply(edits::rekeyClass("ant", "ab")), Invalid, "\"ab\"");
    }

    void withSeveralLabelsDraggingAddsAndAKeyToggles() {
        m_project->setRules({.multiLabel = true}, m_job);
        apply(edits::label({0, 2}, "dog"));
        apply(edits::toggleLabel({0, 1}, "cat"));
        apply(edits::toggleLabel({2, 3}, "cat"));
        QCOMPARE(state(), "cat/x1:dog cat/y2: dog/x3:cat+dog 4:cat");
        apply(edits::markNoneOfThem({1}));
        QCOMPARE(m_project->dataset().total(), 4);
    }

    void anImageKeepsItsSplitWhateverIsAddedOrRelabelled() {
        Random random{8};
        QStringList paths{"cat/x1", "cat/y2", "dog/x3"};
        QMap<QString, Split> known;
        for (int round = 0; round < 60; ++round) {
            for (int i = random.below(8); i >= 0; --i) {
                paths << fill("%1/%2", random.chance(0.5) ? "cat" : "dog", random.next());
            }
            adopt(paths);

            apply(edits::label({random.below(static_cast<int>(paths.size()))}, "cat"));
            const auto now = splitsOf(m_project->dataset());
            for (const auto& [path, split] : known.asKeyValueRange()) {
                QCOMPARE(now[path], split);
            }
            known = now;
        }
        QCOMPARE_LT(std::abs(m_project->dataset().count(Split::Valid) - 0.2 * m_project->dataset().total()),
                    4);
        m_project->setRules({.labels = LabelRule{.kind = LabelRule::Kind::NameRegex, .pattern = "^(..)"}},
                            m_job);
        QCOMPARE(splitsOf(m_project->dataset()), known);
        m_project->setRules({.seed = 1}, m_job);
        QVERIFY(splitsOf(m_project->dataset()) != known);
        m_project->step(Way::Undo, m_job);
        QCOMPARE(splitsOf(m_project->dataset()), known);
    }

    void aRegexHalfTypedLeavesNoTraceInTheSplit() {
        const QStringList paths = numbered("cat_%1", 20) + numbered("dog_%1", 20);
        m_project = std::make_unique<Project>("/data/set", Project::Access::Look, m_job);
        adopt(paths);
        DatasetRules rules;
        for (const char* pattern : {"(.)", "(.+)", "(.+)_"}) {
            rules.labels = {.kind = LabelRule::Kind::NameRegex, .pattern = pattern};
            m_project->setRules(rules, m_job);
        }
        QCOMPARE(splitsOf(m_project->dataset()), splitsOf(datasetOf(paths, rules)));
        m_project->step(Way::Undo, m_job);
        QCOMPARE(m_project->data().rules, DatasetRules());
    }

    void afterAnyRunOfEditsTheDatasetIsAsIfMadeAnew() {
        for (quint32 seed = 0; seed < 60; ++seed) {
            Random random{seed};
            m_project = std::make_unique<Project>("/data/set", Project::Access::Look, m_job);
            m_project->setRules(randomRules(random), m_job);
            Scan scan = tangledScan(random);
            m_project->adopt(scan, m_job);
            for (int step = 0; step < 40; ++step) {
                if (const int turn = random.below(20); turn == 0) {
                    m_project->setRules(randomRules(random), m_job);
                } else if (turn == 1) {
                    std::swap(scan.images[random.below(40)].path, scan.images[random.below(40)].path);
                    m_project->adopt(scan, m_job);
                } else if (turn < 6) {
                    m_project->step(turn < 5 ? Way::Undo : Way::Redo, m_job);
                } else if (turn < 9) {
                    apply(edits::moveTo({random.below(40)}, static_cast<Split>(turn - 6)));
                } else {
                    apply(randomEdit(random));
                }
                const ProjectData& data = m_project->data();
                QVERIFY2(m_project->dataset() == makeDataset(data.scan, data.rules, m_job, data.curation),
                         qPrintable(fill("seed %1, step %2", seed, step)));
            }
        }
    }

    void anyRunOfEditsCanBeUndoneAndRedone() {
        const auto snapshot = [this] {
            return std::tuple(state(), splitsOf(m_project->dataset()), m_project->dataset().classNames());
        };
        for (quint32 seed = 0; seed < 30; ++seed) {
            init();
            adopt(numbered("cat/%1", 20) + numbered("dog/%1", 10) + numbered("%1", 10));
            m_project->setRules({.multiLabel = seed % 2 == 1}, m_job);
            Random random{seed};
            apply(edits::createClass("start"));
            const auto first = snapshot();
            for (int i = 0; i < 25; ++i) {
                apply(randomEdit(random));
            }
            const auto last = snapshot();
            while (m_project->history().title(Way::Undo) != "create the class \"start\"") {
                m_project->step(Way::Undo, m_job);
            }
            QVERIFY(snapshot() == first);
            while (!m_project->history().title(Way::Redo).isEmpty()) {
                m_project->step(Way::Redo, m_job);
            }
            QVERIFY(snapshot() == last);
        }
    }
};

PUPIL_SUITE(EditsTest);

} // namespace

#include "edits_test.moc"
