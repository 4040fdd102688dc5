#include "core/vectors/familiarity.h"
#include "core/vectors/layout.h"
#include "core/vectors/matrix.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QLineF>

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
    void picturesOfAKindLieTogether() {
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

    void anUnseenKindIsUnfamiliarAndNewPicturesOfSeenKindsAreNot() {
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
