#include "core/quality/learning.h"
#include "core/quality/query.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

/// Image i is truly of kind i % kinds, and the first `labelled` say so.
Dataset heap(int count, int kinds, int labelled) {
    QStringList paths;
    for (int i = 0; i < count; ++i) {
        paths << (i < labelled ? fill("%1/%2.jpg", i % kinds, i) : fill("%1.jpg", i));
    }
    return datasetOf(paths, {.labels = LabelRule{}});
}

Features byKind(const Dataset& dataset, int kinds, double spread) {
    return scatter(dataset, [kinds](const Item& item) { return QList{item.id % kinds}; }, spread);
}

class SuggestionsTest : public QObject {
    Q_OBJECT
    Job m_job;

private Q_SLOTS:
    void theProbesOwnScoreIsNearItsScoreOnNewImages() {
        for (const double spread : {1.0, 2.5, 4.0, 1000.0}) { // the last is noise
            const Dataset dataset = heap(2400, 4, 400);
            const Features features = byKind(dataset, 4, spread);
            double right = 0;
            for (const Suggestions suggestions = suggest(dataset, features, m_job);
                 const auto& [id, suggestion] : suggestions.asKeyValueRange()) {
                right += suggestion.labels.first() == toText(id % 4) ? 1.0 / 2000 : 0;
            }
            QCOMPARE_LT(std::abs(learn(dataset, features, m_job).accuracy() - right), 0.06);
        }
    }

    void theOutlookFollowsTheLearningCurve() {
        const auto outlookWith = [this](int kinds, int labelled, double spread) {
            const Dataset dataset = heap(labelled, kinds, labelled);
            return learn(dataset, byKind(dataset, kinds, spread), m_job).outlook;
        };
        QCOMPARE(outlookWith(40, 400, 1.8), Learning::Outlook::Rising);
        QCOMPARE(outlookWith(2, 4000, 4), Learning::Outlook::Level);
        QCOMPARE(outlookWith(4, 100, 0.3), Learning::Outlook::Done);
        QCOMPARE(outlookWith(2, 10, 0.3), Learning::Outlook::Unknown);
    }

    void relativesGuessesAndTestImagesAreNotJudged() {
        Dataset dataset = heap(60, 3, 60);
        for (Item& item : dataset.items) {
            item.cluster = item.id % 3 == 2 ? 0 : -1; // all of a class is one clip
        }
        dataset.items[0].origin = Origin::Suggestion;
        dataset.items[1].split = Split::Test;
        const Learning learning = learn(dataset, byKind(dataset, 3, 0.3), m_job);
        QCOMPARE(learning.agreed.size() + learning.disputed.size(), 38);
        QVERIFY(!learning.classes["2"].accuracy());
        QCOMPARE(learning.neediestClass(), "2");
    }

    void oneLabelPerClassIsEnoughButNotForCertainty() {
        const Dataset dataset = heap(200, 4, 4);
        const Suggestions suggestions = suggest(dataset, byKind(dataset, 4, 0.5), m_job);
        QCOMPARE(suggestions.size(), 196);
        for (const auto& [id, suggestion] : suggestions.asKeyValueRange()) {
            QCOMPARE(suggestion.labels, QStringList{toText(id % 4)});
            QCOMPARE_LT(suggestion.confidence, 0.9);
        }
        QVERIFY(suggest(heap(200, 4, 1), byKind(dataset, 4, 0.5), m_job).isEmpty());
    }

    void confidenceMeansWhatItSays() {
        const Dataset dataset = heap(4000, 8, 400);
        double promised = 0;
        double right = 0;
        for (const Suggestions suggestions = suggest(dataset, byKind(dataset, 8, 2.5), m_job);
             const auto& [id, suggestion] : suggestions.asKeyValueRange()) {
            promised += suggestion.confidence / 3600;
            right += suggestion.labels.first() == toText(id % 8) ? 1.0 / 3600 : 0;
        }
        QVERIFY2(right > 0.5 && right < 0.9, "The task is meant to be hard");
        QCOMPARE_LT(std::abs(promised - right), 0.07);
    }

    void identicalImagesGiveAnEvenGuess() {
        const Dataset dataset = heap(30, 2, 10);
        const Features features = scatter(dataset, [](const Item& /*item*/) { return QList{0}; }, 0);
        QCOMPARE_LT(std::abs(suggest(dataset, features, m_job).value(20).confidence - 0.5), 0.05);
    }

    void severalLabelsAreSuggestedTogether() {
        const QStringList sets{"0", "1", "2", "0+1", "1+2"};
        QStringList paths;
        for (int i = 0; i < 150; ++i) {
            paths << (i < 100 ? sets[i % 5] + u'/' : QString()) + toText(i);
        }
        const Dataset dataset = datasetOf(paths, {.labels = LabelRule{.delimiter = "+"}});
        const Features features =
            scatter(dataset, [&](const Item& item) { return dataset.items[item.id % 5].labels; }, 0.4);
        const Suggestions suggestions = suggest(dataset, features, m_job);
        for (int id = 100; id < 150; ++id) {
            QStringList labels = suggestions[id].labels;
            labels.sort();
            QCOMPARE(labels.join(u'+'), sets[id % 5]);
        }
    }

    void theNextToLabelComeFromWhatHasNoLabelYet() {
        const Dataset dataset = heap(1200, 6, 4); // kinds 4 and 5 have none
        const Features features = byKind(dataset, 6, 0.5);
        const QList<int> next = mostInformative(dataset, features, suggest(dataset, features, m_job), m_job);
        QCOMPARE(next.size(), 24);
        QCOMPARE_GE(std::ranges::count_if(next, [](int id) { return id % 6 >= 4; }), 20);
    }

    void anUnlabelledHeapComesInPureGroups() {
        const Dataset dataset = heap(300, 5, 0);
        QSet<int> seen;
        for (const QList<int>& group : lookAlikeGroups(dataset, byKind(dataset, 5, 0.5), m_job)) {
            QVERIFY(std::ranges::all_of(group, [&](int id) { return id % 5 == group.first() % 5; }));
            seen.unite({group.begin(), group.end()});
        }
        QCOMPARE(seen.size(), 300);
    }

    void likenessPutsItsOwnKindFirst() {
        const Dataset dataset = heap(100, 5, 0);
        const QList<int> order = byLikeness(dataset, byKind(dataset, 5, 0.5), {7});
        QCOMPARE(order.first(), 7);
        QVERIFY(std::ranges::all_of(order.first(20), [](int id) { return id % 5 == 2; }));
        VERIFY_REFUSED(byLikeness(dataset, {}, {7}), Missing, "embeddings");
    }

    void filtersAndSorts() {
        using enum Query::Order;
        const Curation curation{
            .decisions = {{1, {.origin = Origin::Hand, .labels = {"a"}, .split = Split::Test}},
                          {3, {.presence = Presence::Excluded}}}};
        const Dataset dataset = makeDataset(scanOf({"b/10.jpg", "b/9.jpg", "Loose.jpg", "a/1.jpg", "x.jpg"}),
                                            {.labels = LabelRule{}}, m_job, curation);
        const Health health{.problems = {{2, bitOf(Problem::Dark)}, {4, bitOf(Problem::Outlier)}}};
        const auto shown = [&](const Query& query) {
            return select(dataset, query, {{2, {.confidence = 0.6F}}, {4, {.confidence = 0.9F}}}, health);
        };
        QCOMPARE(shown({}), QList({0, 1, 2, 4}));
        QCOMPARE(shown({.scope = Query::Scope::Class, .className = "a"}), QList{1});
        QCOMPARE(shown({.scope = Query::Scope::Excluded}), QList{3});
        QCOMPARE(shown({.folder = "b/", .origin = Origin::Rule}), QList{0});
        QCOMPARE(shown({.text = "loo"}), QList{2});
        QCOMPARE(shown({.split = Split::Test}), QList{1});
        QCOMPARE(shown({.problems = bitOf(Problem::Dark)}), QList{2});
        QCOMPARE(shown({.only = Ids{4, 3, 0}}), QList({4, 0}));
        QCOMPARE(shown({.order = Name}), QList({1, 0, 2, 4}));
        QCOMPARE(shown({.order = Class}), QList({1, 0, 2, 4}));
        QCOMPARE(shown({.order = Problem}), QList({4, 2, 0, 1}));
        QCOMPARE(shown({.order = MostSure}), QList({4, 2, 0, 1}));
        QCOMPARE(shown({.order = LeastSure}), QList({2, 4, 0, 1}));
    }
};

PUPIL_SUITE(SuggestionsTest);

} // namespace

#include "suggestions_test.moc"
