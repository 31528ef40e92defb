#include "mapping/motion.hpp"

#include <Eigen/LU>
#include <Eigen/SVD>

namespace claret {
namespace {

Eigen::Vector3d vector_of(const Point& point) {
    return {point.x, point.y, point.z};
}

Eigen::Matrix3d matrix_of(const Matrix& rows) {
    Eigen::Matrix3d matrix;
    for (int row = 0; row < 3; ++row) matrix.row(row) = vector_of(rows[row]);
    return matrix;
}

/// The turn or flip that the invariance allows and that best fits this cross-covariance (Procrustes).
Eigen::Matrix3d allowed_turn(const Eigen::Matrix3d& covariance, const Space& space) {
    const auto [rotation, scale, mirror] = space.invariance;
    Eigen::Matrix3d turn = Eigen::Matrix3d::Identity();
    if (!rotation) {
        for (int axis = 0; mirror && axis < 3; ++axis) turn(axis, axis) = covariance(axis, axis) < 0 ? -1 : 1;
    } else if (space.dimensions == 2) {
        const double flip = mirror && covariance.topLeftCorner<2, 2>().determinant() < 0 ? -1 : 1;
        const double cosine = covariance(0, 0) + flip * covariance(1, 1);
        const double sine = covariance(1, 0) - flip * covariance(0, 1);
        const double norm = std::sqrt(cosine * cosine + sine * sine);
        if (norm > 0)
            turn.topLeftCorner<2, 2>() << cosine / norm, -flip * sine / norm, sine / norm,
                flip * cosine / norm;
    } else {
        const Eigen::JacobiSVD<Eigen::Matrix3d> svd(covariance, Eigen::ComputeFullU | Eigen::ComputeFullV);
        Eigen::Matrix3d left = svd.matrixU();
        if (!mirror && left.determinant() * svd.matrixV().determinant() < 0) left.col(2) *= -1;
        turn = left * svd.matrixV().transpose();
    }
    return turn;
}

}  // namespace

Motion MotionFit::solve(const Space& space, double usual_scale, double stiffness) const {
    if (weight_ <= 0) return {};
    const Eigen::Vector3d from = vector_of(from_) / weight_, to = vector_of(to_) / weight_;
    const Eigen::Matrix3d spread = matrix_of(from_from_) - weight_ * from * from.transpose();
    const Eigen::Matrix3d covariance = matrix_of(to_from_) - weight_ * to * from.transpose();
    // The ratio of spreads, unlike least squares, does not shrink when pairs are wrong.
    const double to_spread = std::max(to_squared_ - weight_ * to.squaredNorm(), 0.0);
    const double scale =
        std::sqrt((to_spread + stiffness * usual_scale * usual_scale) / (spread.trace() + stiffness));
    const Eigen::Matrix3d allowed = scale * allowed_turn(covariance, space);
    const Eigen::Matrix3d linear =
        (covariance + stiffness * allowed) * (spread + stiffness * Eigen::Matrix3d::Identity()).inverse();
    const Eigen::Vector3d shift = to - linear * from;

    Motion motion{.shift = {shift.x(), shift.y(), shift.z()},
                  .distortion = (linear - allowed).squaredNorm() / (scale * scale)};
    for (int row = 0; row < 3; ++row) motion.linear[row] = {linear(row, 0), linear(row, 1), linear(row, 2)};
    return motion;
}

}  // namespace claret
