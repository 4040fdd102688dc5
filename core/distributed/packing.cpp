#include "core/distributed/packing.h"

namespace pupil {

QDataStream& operator<<(QDataStream& stream, const cv::Mat& matrix) {
    stream << matrix.rows << matrix.cols;
    stream.writeRawData(matrix.ptr<char>(), qint64{sizeof(float)} * matrix.rows * matrix.cols);
    return stream;
}

QDataStream& operator>>(QDataStream& stream, cv::Mat& matrix) {
    int rows = 0;
    int columns = 0;
    stream >> rows >> columns;
    matrix = cv::Mat(rows, columns, CV_32F);
    stream.readRawData(matrix.ptr<char>(), qint64{sizeof(float)} * matrix.rows * matrix.cols);
    return stream;
}

} // namespace pupil
