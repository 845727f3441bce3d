/* The sheet as a Bullet soft body (position-based dynamics), stepped directly, with no world around
 * it and no faces. Bullet's soft bodies use one thread. */
#include "drivers/peer.h"

#include <BulletSoftBody/btSoftBody.h>
#include <BulletSoftBody/btSoftBodyHelpers.h>

#include <map>

namespace {

/* m. Bullet keeps a tree of boxes around the nodes, and updates a box when its node nears the edge.
 * With boxes this large none does, so nothing is spent on collision. */
constexpr btScalar MARGIN = 100;

/* A spring with less than this share of the structural stiffness is a bend spring. */
constexpr double BEND_LIMIT = 0.05;

btVector3 to_bullet(const double vector[3]) {
    return {btScalar(vector[0]), btScalar(vector[1]), btScalar(vector[2])};
}

class BulletCloth {
  public:
    BulletCloth(const bench_network &sheet, const double gravity[3], const bench_trial &trial)
        : body(&world, 0, nullptr, nullptr), substeps(trial.substeps) {
        world.m_gravity = to_bullet(gravity);
        body.m_cfg.piterations = trial.method->iterations;
        body.m_cfg.collisions = 0;
        body.getCollisionShape()->setMargin(MARGIN);
        for (int32_t p = 0; p < sheet.particle_count; p++) {
            const weft_particle &particle = sheet.particles[p];
            body.appendNode(to_bullet(particle.position),
                            particle.fixed ? 0 : btScalar(particle.mass));
        }
        add_links(sheet, trial.stiffness);
    }

    void advance(float seconds) {
        for (int32_t k = 0; k < substeps; k++) {
            body.predictMotion(seconds / float(substeps));
            body.solveConstraints();
        }
    }

    void read_positions(double (*positions)[3]) const {
        for (int p = 0; p < body.m_nodes.size(); p++)
            for (int axis = 0; axis < 3; axis++) positions[p][axis] = body.m_nodes[p].m_x[axis];
    }

  private:
    /* A link has no stiffness in N/m, only the share of its error that a sweep removes. Bullet
     * needs the fewest substeps when shear links get all of it, as structural ones do. */
    void add_links(const bench_network &sheet, double structural) {
        std::map<double, btSoftBody::Material *> materials;
        for (int32_t s = 0; s < sheet.spring_count; s++) {
            const weft_spring &spring = sheet.springs[s];
            btSoftBody::Material *&material = materials[spring.stiffness];
            if (material == nullptr) {
                material = body.appendMaterial();
                const double share = spring.stiffness / structural;
                material->m_kLST = share < BEND_LIMIT ? btScalar(share) : 1;
            }
            body.appendLink(spring.between[0], spring.between[1], material);
        }
        btSoftBodyHelpers::ReoptimizeLinkOrder(&body);
    }

    btSoftBodyWorldInfo world;
    btSoftBody body;
    int32_t substeps;
};

} // namespace

int main(int argc, char *argv[]) {
    return run_peer_driver<BulletCloth>(argc, argv);
}
