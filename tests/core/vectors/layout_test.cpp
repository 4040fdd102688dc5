#include "core/vectors/clusters.h"
#include "core/vectors/familiarity.h"
#include "core/vectors/layout.h"
#include "core/vectors/matrix.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QLineF>

#include <future>
#include <numeric>

using namespace pupil;
using namespace pupil::test;

namespace {

cv::Mat around(int kinds, int count) {
    const Dataset dataset = datasetOf(numbered("a/%1.png", count));
    return scatter(dataset, [kinds](const Item& item) { return QList{item.id % kinds}; }, 0.5).vectors;
}

class LayoutTest : public QObject {
    Q_OBJECT
    Job m_job;

private Q_SLOTS:
    void imagesOfAKindLieTogether() {
        constexpr int kinds = 8; // more than two straight directions can part
        const QList<QPointF> places = layOut(around(kinds, 400), m_job);
        int besideOwnKind = 0;
        for (int i = 0; i < places.size(); ++i) {
            QVERIFY(QRectF(0, 0, 1, 1).contains(places[i]));
            const auto nearest = std::ranges::min_element(places, {}, [&](const QPointF& other) {
                return &other == &places[i] ? 9 : QLineF(other, places[i]).length();
            });
            besideOwnKind += (nearest - places.begin()) % kinds == i % kinds ? 1 : 0;
        }
        QCOMPARE_GE(besideOwnKind, 395);
        QCOMPARE(layOut(around(kinds, 400), m_job), places);
    }

    void fewOrEqualVectorsGetPlaces() {
        for (const int count : {0, 1, 2, 3, 30}) {
            const QList<QPointF> places = layOut(cv::Mat(count, 4, CV_32F, 0.5), m_job);
            QCOMPARE(places.size(), count);
            QVERIFY(std::ranges::all_of(places,
                                        [](QPointF place) { return QRectF(0, 0, 1, 1).contains(place); }));
        }
    }

    void clustersFollowTheKindsAndRepeatOnAnyThread() {
        const cv::Mat vectors = around(4, 200);
        std::vector<int> rows(vectors.rows);
        std::ranges::iota(rows, 0);
        for (const std::vector<int>& members : clusters(vectors, rows, 4, m_job)) {
            QCOMPARE(std::ranges::count(members, members[0] % 4, [](int row) { return row % 4; }), 50);
            QCOMPARE(members.size(), 50);
        }
        const auto fine = [&] { return clusters(vectors, rows, 30, m_job); };
        cv::theRNG().state = 99;
        QCOMPARE(std::async(std::launch::async, fine).get(), fine());
        QCOMPARE(cv::theRNG().state, 99);
    }

    void noAnonymousClusterHasFewerThanFive() {
        for (const int count : {1, 2, 4, 5, 9, 10, 11, 57, 300}) {
            const cv::Mat noNumbers(count, 4, CV_32F, std::numeric_limits<double>::quiet_NaN());
            for (const cv::Mat& vectors : {around(7, count), cv::Mat(count, 4, CV_32F, 0.5), noNumbers}) {
                const std::vector<int> found = anonymousClusters(vectors, 40, m_job);
                QCOMPARE(found.size(), count);
                QCOMPARE_LT(std::ranges::max(found), 40);
                for (int cluster = 0; cluster <= std::ranges::max(found); ++cluster) {
                    QCOMPARE_GE(std::ranges::count(found, cluster), std::min(count, 5));
                }
            }
        }
    }

    void anUnseenKindIsUnfamiliarAndNewImagesOfSeenKindsAreNot() {
        const cv::Mat all = around(4, 3000);
        std::vector<int> seen;
        for (int row = 0; row < 2000; ++row) {
            seen.insert(seen.end(), row % 4 == 3 ? 0 : 2, row); // each with a copy
        }
        const Familiarity familiarity = familiarityOf(gather(all, seen));
        QCOMPARE_LE(familiarity.vectors().rows, 1024 / 5);
        const cv::Mat cosines = dots(all, familiarity.vectors());
        std::array<int, 2> marked{};
        for (int row = 2000; row < 3000; ++row) {
            marked.at(row % 4 == 3 ? 1 : 0) +=
                std::ranges::max(rowOf(cosines, row)) < familiarity.floor ? 1 : 0;
        }
        QCOMPARE_LE(marked[0], 15);
        QCOMPARE(marked[1], 250);
    }
};

PUPIL_SUITE(LayoutTest);

} // namespace

#include "layout_test.moc"
