#include "core/base/random.h"
#include "core/project/project.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

using Way = History::Way;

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
                        edits::moveTo(ids, Split::Test),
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

    void handLabelsOutliveRulesRescansAndTables() {
        apply(edits::label({0}, "dog"));
        apply(edits::clearLabels({1}));
        m_project->setRules({.labels = LabelRule{.kind = LabelRule::Kind::NameRegex, .pattern = "^([a-z])"}},
                            m_job);
        adopt({"z5", "4", "dog/x3", "cat/y2", "cat/x1"});
        QCOMPARE(state(), "cat/x1:dog cat/y2: dog/x3:x 4: z5:z");
        apply(edits::importTable({.entries = {{0, {.labels = {"t"}}}, {2, {.labels = {"t"}}}}}));
        const auto& items = m_project->dataset().items;
        QCOMPARE(QList({items[0].origin, items[2].origin, items[4].origin}),
                 QList({Origin::Hand, Origin::Table, Origin::Rule}));
        apply(edits::returnToRule({0, 1}));
        QCOMPARE(state(), "cat/x1:x cat/y2:y dog/x3:t 4: z5:z");
    }

    void aTableOfOtherClassesTakesOverFromTheRule() {
        const TableEntry entry{.labels = {"t"}};
        apply(edits::importTable({.entries = {{0, entry}, {2, entry}, {3, entry}}}));
        QCOMPARE(state(), "cat/x1:t cat/y2: dog/x3:t 4:t");
    }

    void renamingMergingAndDeletingAlsoReachLaterPictures() {
        apply(edits::label({3}, "cat"));
        const ClassStyle style = styleOf("cat");
        apply(edits::renameClass("cat", " big  cat "));
        QCOMPARE(styleOf("big cat"), style);
        VERIFY_CONTAINS(errorOf([&] { apply(edits::renameClass("dog", "big cat")); }), "merge the two");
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
        VERIFY_CONTAINS(errorOf([&] { apply(edits::createClass("ant")); }), "already a class");
        VERIFY_CONTAINS(errorOf([&] { apply(edits::createClass(" ")); }), "needs a name");
        VERIFY_CONTAINS(errorOf([&] { apply(edits::rekeyClass("ant", "ab")); }), "cannot be a class's key");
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

    void aPictureKeepsItsSplitWhateverIsAddedOrRelabelled() {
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
