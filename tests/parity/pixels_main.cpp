// For tests/parity/pixels.py. Each line of its input is a JSON array of a file, a series, a slice, a time and
// the file that gets the channels' own values as floats. It answers each with the axes.
#include "core/base/files.h"
#include "core/imaging/codecs.h"

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonDocument>

#include <iostream>

using namespace pupil;

namespace {

QJsonObject answerTo(const QJsonArray& request) try {
    const StackView view{.series = request[1].toInt(), .z = request[2].toInt(), .t = request[3].toInt()};
    const codec::Stored stored =
        codec::readStored(request[0].toString(), {.keepsBits = true, .picksChannels = true, .stack = view});
    QByteArray values;
    for (int channel = 0; channel < stored.depth.channels; ++channel) {
        const cv::Mat plane = stored.plane(channel);
        values.append(plane.ptr<char>(),
                      static_cast<qsizetype>(plane.total()) * static_cast<qsizetype>(plane.elemSize()));
    }
    writeFile(request[4].toString(), values);
    const StackFacts& facts = stored.depth.stack;
    QJsonObject answer = toJson(facts);
    answer["sizes"] = QJsonArray{facts.times, facts.slices, stored.depth.channels, stored.fullSize.height(),
                                 stored.fullSize.width()};
    return answer;
} catch (const std::exception&) {
    return {{"error", currentError().message()}};
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    for (std::string line; std::getline(std::cin, line);) {
        const QJsonObject answer = answerTo(QJsonDocument::fromJson(QByteArray::fromStdString(line)).array());
        std::cout << QJsonDocument(answer).toJson(QJsonDocument::Compact).toStdString() << '\n';
    }
}
